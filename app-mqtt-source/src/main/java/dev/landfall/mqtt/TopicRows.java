package dev.landfall.mqtt;

import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.messages.MessageRows;
import dev.landfall.mqtt.topic.TopicFilter;
import dev.landfall.mqtt.wire.Incoming;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends messages as rows: the payload's fields, the topic's named levels, and where and when each came. */
final class TopicRows {
    private static final DataType TEXT = DataType.of(TypeKind.TEXT);
    static final List<Column> CONTROL = List.of(
            ControlColumns.origin("_topic", TEXT, "the message's topic"),
            ControlColumns.origin(
                    "_retained", DataType.of(TypeKind.BOOLEAN), "whether the broker had kept it from earlier"),
            MessageRows.RECEIVED_AT);

    private final List<TopicFilter> filters;
    private final List<String> levels;
    private final boolean takesPlainValues;
    private final MessageRows rows;
    private final Collector collector;

    TopicRows(MqttSettings settings, @Nullable String state, Collector collector) {
        this.filters = settings.filters();
        this.levels = filters.stream()
                .flatMap(filter -> filter.columns().stream())
                .distinct()
                .toList();
        this.takesPlainValues = !MessageRows.isDeclared(settings.options());
        List<Column> columns = Stream.concat(levels.stream().map(name -> Column.of(name, TEXT)), CONTROL.stream())
                .toList();
        this.rows = new MessageRows(settings.options(), settings.table(), "mqtt", columns, state);
        this.collector = collector;
    }

    void add(Incoming.Message message) {
        Map<String, String> matched = null;
        for (int i = 0; i < filters.size() && matched == null; i++) {
            matched = filters.get(i).match(message.topic());
        }
        List<@Nullable String> values = new ArrayList<>(levels.size() + CONTROL.size());
        for (String level : levels) {
            values.add(matched == null ? null : matched.get(level));
        }
        values.add(message.topic());
        values.add(Boolean.toString(message.retained()));
        values.add(MessageRows.time(message.receivedAt()));

        byte[] payload = message.payload();
        String oversized = message.oversized();
        if (oversized != null) {
            rows.reject(payload, values, oversized);
        } else if (matched == null) {
            rows.reject(
                    payload,
                    values,
                    "The message came by an earlier subscription, and matches no " + MessageOptions.TOPIC + ".");
        } else {
            rows.add(takesPlainValues ? PlainValues.asJson(payload) : payload, values);
        }
        if (rows.isFull()) {
            rows.send(collector);
        }
    }

    /** Sends what is left, and gives what the checkpoint must keep. */
    String flush() {
        rows.send(collector);
        return rows.state();
    }
}
