package dev.landfall.connector.change;

import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What some rows are, and what they do to their table.
 *
 * @param origin tells the rows' source and selection from any other, for the table's ownership
 * @param cursor the column by which the source polls, if it does; rows may then come again
 * @param operation the column that tells a delete from an insert or update, if there is one
 * @param partial whether the table has more columns than these, which keep their values
 * @param captured what they are to a change log, if they come from one
 * @param superseded the files whose earlier rows go; only the first of the pieces that land together has any
 */
public record BatchHeader(
        SourceName source,
        String origin,
        TableSchema schema,
        Effect effect,
        @Nullable String cursor,
        @Nullable String operation,
        boolean partial,
        @Nullable CaptureEvent captured,
        List<String> superseded) {

    /** What rows mean for those that the table has. */
    public enum Effect {
        /** Each is the latest of its key, or new if there is no key. */
        ROWS,
        /** Together they are all rows from some value of the cursor on, some of which the table may have. */
        WINDOW,
        /** Together they are the whole table. */
        SNAPSHOT
    }

    public BatchHeader(
            SourceName source,
            String origin,
            TableSchema schema,
            Effect effect,
            @Nullable String cursor,
            @Nullable String operation,
            boolean partial) {
        this(source, origin, schema, effect, cursor, operation, partial, null);
    }

    public BatchHeader(
            SourceName source,
            String origin,
            TableSchema schema,
            Effect effect,
            @Nullable String cursor,
            @Nullable String operation,
            boolean partial,
            @Nullable CaptureEvent captured) {
        this(source, origin, schema, effect, cursor, operation, partial, captured, List.of());
    }

    public BatchHeader superseding(List<String> files) {
        return new BatchHeader(source, origin, schema, effect, cursor, operation, partial, captured, files);
    }

    /** Refuses with an {@link IllegalArgumentException} what no source would send, since a topic can hold anything. */
    public BatchHeader {
        superseded = List.copyOf(superseded);
        List<String> columns = schema.columnNames();
        Stream<String> names = Stream.of(
                source.source(), source.table().schema(), source.table().name(), origin);
        if (Stream.concat(names, columns.stream()).anyMatch(name -> name.indexOf('\0') >= 0)) {
            throw new IllegalArgumentException("a name holds the character NUL");
        }
        if (source.table().name().isEmpty()
                || columns.isEmpty()
                || columns.contains("")
                || Set.copyOf(columns).size() < columns.size()) {
            throw new IllegalArgumentException("its table or columns have no names of their own");
        }
        if (!columns.containsAll(schema.key())
                || Set.copyOf(schema.key()).size() < schema.key().size()
                || !Stream.of(cursor, operation).allMatch(name -> name == null || columns.contains(name))
                || (effect == Effect.WINDOW && cursor == null)) {
            throw new IllegalArgumentException("its key, cursor or operation is not among its columns");
        }
    }
}
