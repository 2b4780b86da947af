package dev.landfall.broker.kafka;

import dev.landfall.broker.MessageMetadata;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.messages.MessageRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** The control columns of Kafka's records. Neighbours share most values, which are then spelt only once. */
final class RecordMetadata {
    static final List<Column> COLUMNS = List.of(
            MessageRows.RECEIVED_AT,
            ControlColumns.origin("_topic", DataType.of(TypeKind.TEXT), "the message's topic"),
            ControlColumns.origin("_partition", DataType.of(TypeKind.INT32), "the message's partition"),
            ControlColumns.origin("_offset", DataType.of(TypeKind.INT64), "the message's offset"),
            ControlColumns.origin("_key", DataType.of(TypeKind.TEXT), "the message's key"),
            MessageMetadata.SENT_AT,
            MessageMetadata.HEADERS);

    private long timestamp = -1;
    private @Nullable String sentAt;

    List<@Nullable String> of(ConsumerRecord<byte[], byte[]> record, String receivedAt) {
        if (record.timestamp() != timestamp) {
            timestamp = record.timestamp();
            sentAt = MessageMetadata.time(timestamp);
        }
        return Arrays.asList(
                receivedAt,
                record.topic(),
                Integer.toString(record.partition()),
                Long.toString(record.offset()),
                MessageMetadata.text(record.key()),
                sentAt,
                headers(record.headers().toArray()));
    }

    /** A name that comes more than once has a list of its values. */
    private static @Nullable String headers(Header[] headers) {
        if (headers.length == 0) {
            return null;
        }
        Map<String, List<@Nullable String>> values = new LinkedHashMap<>();
        for (Header header : headers) {
            values.computeIfAbsent(header.key(), name -> new ArrayList<>()).add(MessageMetadata.text(header.value()));
        }
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        values.forEach((name, all) -> json.put(name, all.size() == 1 ? all.get(0) : all));
        return MessageMetadata.json(json);
    }
}
