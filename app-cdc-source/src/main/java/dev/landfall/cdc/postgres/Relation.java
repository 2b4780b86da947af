package dev.landfall.cdc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cdc.flow.RowImage;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's columns as the log announces them, ahead of the rows that have them. */
final class Relation {
    private record Field(boolean identifies, String name, long type, int modifier) {}

    /** @param places where each of the log's values goes among the schema's columns */
    @SuppressWarnings("ArrayRecordComponent")
    record Layout(TableSchema schema, RowImage.Decoder[] decoders, int[] places, boolean fits) {}

    private final TablePath path;
    private final boolean fullIdentity;
    private final List<Field> fields = new ArrayList<>();
    private @Nullable PostgresLogSchema laidOutFor;
    private @Nullable Layout layout;
    private boolean used;

    /** Reads the rest of the message, after the table's number. */
    Relation(ByteBuffer message) {
        this.path = new TablePath(text(message), text(message));
        this.fullIdentity = message.get() == 'f';
        for (int count = message.getShort(); count > 0; count--) {
            fields.add(new Field(
                    message.get() == 1, text(message), Integer.toUnsignedLong(message.getInt()), message.getInt()));
        }
    }

    private static String text(ByteBuffer message) {
        int start = message.position();
        while (message.get() != 0) {
            // To the text's end.
        }
        return UTF_8.decode(message.slice(start, message.position() - start - 1))
                .toString();
    }

    /**
     * Returns true only the first time. The log announces a table anew after any DDL, even if its columns look the same
     * afterwards.
     */
    boolean takeFirstUse() {
        boolean first = !used;
        used = true;
        return first;
    }

    TablePath path() {
        return path;
    }

    int width() {
        return fields.size();
    }

    /** How its rows are read: as the log schema's if they fit it, and otherwise as text. */
    @SuppressWarnings("ReferenceEquality") // Only a cache goes by it.
    Layout layout(PostgresLogSchema logSchema) {
        if (layout == null || laidOutFor != logSchema) {
            laidOutFor = logSchema;
            int[] places = places(logSchema);
            TableSchema schema = places != null
                    ? logSchema.schema()
                    : new TableSchema(
                            logSchema.schema().path(),
                            fields.stream()
                                    .map(field -> Column.of(field.name(), DataType.of(TypeKind.TEXT)))
                                    .toList(),
                            List.of(),
                            null);
            layout = new Layout(
                    schema,
                    schema.columns().stream()
                            .map(column -> TextValues.decoder(column.type()))
                            .toArray(RowImage.Decoder[]::new),
                    places != null ? places : IntStream.range(0, width()).toArray(),
                    places != null);
        }
        return layout;
    }

    private int @Nullable [] places(PostgresLogSchema logSchema) {
        List<String> key = logSchema.schema().key();
        List<CatalogState.Attribute> attributes = logSchema.catalogState().attributes();
        // The log marks no column of a key that only the partitions have.
        List<String> marked = logSchema.catalogState().partitionKeys() == null ? key : List.of();
        int[] places = new int[width()];
        int next = 0;
        for (int place = 0; place < attributes.size(); place++) {
            CatalogState.Attribute attribute = attributes.get(place);
            Field field = next < width() ? fields.get(next) : null;
            if (field != null
                    && new Field(
                                    field.identifies() || marked.contains(attribute.name()),
                                    attribute.name(),
                                    attribute.type(),
                                    attribute.modifier())
                            .equals(field)) {
                places[next++] = place;
            } else if (!attribute.generated() || key.isEmpty() || key.contains(attribute.name())) {
                return null;
            }
        }
        return next == width() && path.equals(logSchema.schema().path()) && (fullIdentity || !key.isEmpty())
                ? places
                : null;
    }

    /** Reads one row of a message. Of a row that has only its identity, the other values are unknown. */
    @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
    RowImage read(ByteBuffer message, Layout as, boolean onlyIdentity) {
        RowImage image = new RowImage(as.decoders(), message.array());
        int count = message.getShort();
        for (int i = 0; i < count; i++) {
            byte kind = message.get();
            if (kind == 't') {
                int length = message.getInt();
                image.set(as.places()[i], message.position(), length);
                message.position(message.position() + length);
            } else if (kind == 'n' && (!onlyIdentity || fields.get(i).identifies())) {
                image.set(as.places()[i], 0, RowImage.NULL);
            }
        }
        return image;
    }
}
