package dev.landfall.messages;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.connect.ConnectDecoder;
import dev.landfall.formats.connect.Message;
import dev.landfall.formats.connect.RowMessage;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads records in Kafka Connect's JSON, Debezium's among them. */
public final class ConnectRecords {
    private static final String ORIGIN = "Kafka Connect";

    private record TableBuilder(BatchHeader header, RowBatchBuilder builder) {}

    private final ConnectDecoder decoder = new ConnectDecoder();
    private final Map<SourceName, TableBuilder> latest = new HashMap<>();

    /**
     * Gives nothing for a record that changes no row.
     *
     * @param hasOldKey whether it has the {@link ConnectDecoder#OLD_KEY_HEADER}
     * @throws IllegalArgumentException with what is wrong with it
     */
    public Optional<ChangeBatch> read(String topic, byte @Nullable [] key, byte @Nullable [] value, boolean hasOldKey) {
        Message message = decoder.decode(topic, key, value, hasOldKey);
        if (message instanceof Message.Unreadable unreadable) {
            throw new IllegalArgumentException(unreadable.reason().replaceFirst("^.*? cannot be read: ", ""));
        } else if (message instanceof Message.Truncate truncate) {
            throw new IllegalArgumentException(
                    "it truncates " + truncate.name() + ", which cannot be put in order with other partitions' rows");
        }
        return message instanceof RowMessage row ? Optional.of(changeBatch(row)) : Optional.empty();
    }

    private ChangeBatch changeBatch(RowMessage row) {
        boolean keyed = !row.schema().key().isEmpty();
        TableSchema schema = keyed ? row.changeSchema() : row.schema();
        TableBuilder table = latest.get(row.name());
        if (table == null
                || !table.header().schema().equals(schema)
                || table.header().partial() != row.isPartial()) {
            table = new TableBuilder(
                    new BatchHeader(
                            row.name(),
                            ORIGIN,
                            schema,
                            BatchHeader.Effect.ROWS,
                            null,
                            keyed ? ControlColumns.DELETE.name() : null,
                            row.isPartial()),
                    new RowBatchBuilder(schema));
            latest.put(row.name(), table);
        }
        if (keyed) {
            row.appendChangeTo(table.builder(), 1);
        } else {
            row.appendTo(table.builder(), 1);
        }
        return new ChangeBatch(
                table.header(), ChangeBatch.Piece.WHOLE, table.builder().buildSmall(), row.leftOut());
    }
}
