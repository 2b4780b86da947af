package dev.landfall.engine.message;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TableSchema;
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

    private record Shape(Heading heading, RowBatchBuilder builder) {}

    private final ConnectDecoder decoder = new ConnectDecoder();
    private final Map<SourceName, Shape> latest = new HashMap<>();

    /**
     * Gives nothing for a record that changes no row.
     *
     * @param hasOldKey whether it has the {@link ConnectDecoder#OLD_KEY_HEADER}
     * @throws IllegalArgumentException with what is wrong with it
     */
    public Optional<Arrival> read(String topic, byte @Nullable [] key, byte @Nullable [] value, boolean hasOldKey) {
        Message message = decoder.decode(topic, key, value, hasOldKey);
        if (message instanceof Message.Unreadable unreadable) {
            throw new IllegalArgumentException(unreadable.reason().replaceFirst("^.*? cannot be read: ", ""));
        } else if (message instanceof Message.Truncate truncate) {
            throw new IllegalArgumentException(
                    "it truncates " + truncate.name() + ", which cannot be put in order with other partitions' rows");
        }
        return message instanceof RowMessage row ? Optional.of(arrival(row)) : Optional.empty();
    }

    private Arrival arrival(RowMessage row) {
        boolean keyed = !row.schema().key().isEmpty();
        TableSchema schema = keyed ? row.changeSchema() : row.schema();
        Shape shape = latest.get(row.name());
        if (shape == null
                || !shape.heading().schema().equals(schema)
                || shape.heading().partial() != row.isPartial()) {
            shape = new Shape(
                    new Heading(
                            row.name(),
                            ORIGIN,
                            schema,
                            Heading.Effect.ROWS,
                            null,
                            keyed ? ControlColumns.DELETE.name() : null,
                            row.isPartial()),
                    new RowBatchBuilder(schema));
            latest.put(row.name(), shape);
        }
        if (keyed) {
            row.appendChangeTo(shape.builder(), 1);
        } else {
            row.appendTo(shape.builder(), 1);
        }
        return new Arrival(shape.heading(), Arrival.Piece.WHOLE, shape.builder().buildSmall(), row.leftOut());
    }
}
