package dev.landfall.broker.kafka;

import dev.landfall.core.convert.ValueParser;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.ConnectRecords;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.message.UnreadableMessage;
import dev.landfall.formats.connect.ConnectDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Gathers records in Connect's JSON as their tables' rows, each followed by its control columns. */
final class ConnectRows {
    /** Rows under one heading, with the control columns that its table lacks. */
    private static final class Gathering {
        final Heading own;
        final Set<String> leftOut;
        final Heading heading;
        final int[] added;
        final RowBatchBuilder rows;

        Gathering(Heading own, Set<String> leftOut) {
            List<Column> labels = RecordLabels.COLUMNS;
            this.own = own;
            this.leftOut = leftOut;
            // A key with a schema is among the row's columns already, and is mostly that schema.
            this.added = IntStream.range(0, labels.size())
                    .filter(at -> own.schema().columnNames().stream()
                            .noneMatch(labels.get(at).name()::equalsIgnoreCase))
                    .filter(at -> own.schema().key().isEmpty()
                            || !labels.get(at).name().equals("_key"))
                    .toArray();
            TableSchema schema = own.schema()
                    .withColumns(Stream.concat(
                                    own.schema().columns().stream(),
                                    IntStream.of(added).mapToObj(labels::get))
                            .toList());
            this.heading = new Heading(
                    own.source(), own.origin(), schema, own.effect(), own.cursor(), own.operation(), own.partial());
            this.rows = new RowBatchBuilder(schema);
        }
    }

    private final ConnectRecords records = new ConnectRecords();
    private final Map<SourceName, Gathering> tables = new LinkedHashMap<>();
    private final Consumer<Arrival> each;

    ConnectRows(Consumer<Arrival> each) {
        this.each = each;
    }

    /** Returns false for a record that changes no row. */
    boolean add(ConsumerRecord<byte[], byte[]> record, List<@Nullable String> labels) {
        Optional<Arrival> row;
        try {
            row = records.read(
                    record.topic(),
                    record.key(),
                    record.value(),
                    record.headers().lastHeader(ConnectDecoder.OLD_KEY_HEADER) != null);
        } catch (IllegalArgumentException e) {
            reject(record, record.value(), String.valueOf(e.getMessage()));
            return true;
        }
        row.ifPresent(one -> add(one, labels));
        return row.isPresent();
    }

    private void add(Arrival one, List<@Nullable String> labels) {
        Gathering table = tables.get(one.heading().source());
        if (table == null || !table.own.equals(one.heading()) || !table.leftOut.equals(one.leftOut())) {
            Optional.ofNullable(table).ifPresent(this::flush);
            table = new Gathering(one.heading(), one.leftOut());
            tables.put(one.heading().source(), table);
        }
        one.rows().rejects().forEach(table.rows::rejectRow);
        if (one.rows().size() == 1) {
            table.rows.beginRow();
            table.rows.putFields(one.rows());
            for (int at : table.added) {
                ValueParser.put(table.rows, RecordLabels.COLUMNS.get(at).type(), labels.get(at));
            }
            table.rows.endRow();
        }

        if (table.rows.isFull()) {
            flush(table);
        }
    }

    void reject(ConsumerRecord<byte[], byte[]> record, byte @Nullable [] value, String why) {
        each.accept(UnreadableMessage.arrival(UnreadableMessage.reject(
                record.topic(), record.partition(), record.offset(), record.key(), value, why)));
    }

    void flush() {
        tables.values().forEach(this::flush);
        tables.clear();
    }

    private void flush(Gathering table) {
        if (!table.rows.isEmpty()) {
            each.accept(new Arrival(table.heading, Arrival.Piece.WHOLE, table.rows.buildSmall(), table.leftOut));
        }
    }
}
