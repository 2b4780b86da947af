package dev.landfall.broker.kafka;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.connect.ConnectDecoder;
import dev.landfall.messages.ConnectRecords;
import dev.landfall.messages.UnreadableMessage;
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
    /** Rows with one header, and the control columns that their table lacks. */
    private static final class Gathering {
        final BatchHeader own;
        final Set<String> leftOut;
        final BatchHeader header;
        final int[] added;
        final RowBatchBuilder rows;

        Gathering(BatchHeader own, Set<String> leftOut) {
            List<Column> labels = RecordMetadata.COLUMNS;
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
            this.header = new BatchHeader(
                    own.source(), own.origin(), schema, own.effect(), own.cursor(), own.operation(), own.partial());
            this.rows = new RowBatchBuilder(schema);
        }
    }

    private final ConnectRecords records = new ConnectRecords();
    private final Map<SourceName, Gathering> tables = new LinkedHashMap<>();
    private final Consumer<ChangeBatch> each;

    ConnectRows(Consumer<ChangeBatch> each) {
        this.each = each;
    }

    /** Returns false for a record that changes no row. */
    boolean add(ConsumerRecord<byte[], byte[]> record, List<@Nullable String> labels) {
        Optional<ChangeBatch> row;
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

    private void add(ChangeBatch one, List<@Nullable String> labels) {
        Gathering table = tables.get(one.header().source());
        if (table == null || !table.own.equals(one.header()) || !table.leftOut.equals(one.leftOut())) {
            Optional.ofNullable(table).ifPresent(this::flush);
            table = new Gathering(one.header(), one.leftOut());
            tables.put(one.header().source(), table);
        }
        one.rows().rejects().forEach(table.rows::rejectRow);
        if (one.rows().size() == 1) {
            table.rows.beginRow();
            table.rows.putFields(one.rows());
            for (int at : table.added) {
                ValueParser.put(table.rows, RecordMetadata.COLUMNS.get(at).type(), labels.get(at));
            }
            table.rows.endRow();
        }

        if (table.rows.isFull()) {
            flush(table);
        }
    }

    void reject(ConsumerRecord<byte[], byte[]> record, byte @Nullable [] value, String why) {
        each.accept(UnreadableMessage.changeBatch(UnreadableMessage.reject(
                record.topic(), record.partition(), record.offset(), record.key(), value, why)));
    }

    void flush() {
        tables.values().forEach(this::flush);
        tables.clear();
    }

    private void flush(Gathering table) {
        if (!table.rows.isEmpty()) {
            each.accept(new ChangeBatch(table.header, ChangeBatch.Piece.WHOLE, table.rows.buildSmall(), table.leftOut));
        }
    }
}
