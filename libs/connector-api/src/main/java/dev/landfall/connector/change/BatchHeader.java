package dev.landfall.connector.change;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.CursorRange;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes the rows of a {@link ChangeBatch}: where they come from, which columns they have, and what they do to their
 * table.
 *
 * @param source the name of the source and of the table in it
 * @param origin a text that tells this source and selection from any other. The target uses it to check who owns the
 *     table
 * @param cursor the column by which the source is polled, if it is. The same rows may then be sent more than once
 * @param operation the column that tells a delete from an insert or an update, if there is one
 * @param partial whether the table has further columns, which are to keep their values
 * @param captured what the rows mean in a change log, if they come from one
 * @param superseded the files whose earlier rows are to be deleted. Of the pieces that are written together, only the
 *     first names any
 * @param range where the poll that read them began, if its reads overlap. All rows of such a poll are there if they
 *     come between a first and a last piece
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
        List<String> superseded,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable CursorRange range) {

    /** How the rows relate to those that the target table already has. */
    public enum Effect {
        /** Each row is the latest version of its key. In a table with no key, each row is new. */
        ROWS,
        /**
         * Together the pieces hold every row from some value of the cursor onwards. The table may have some of them.
         */
        WINDOW,
        /** Together the pieces hold the whole table, and replace it. */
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
        this(source, origin, schema, effect, cursor, operation, partial, captured, List.of(), null);
    }

    public BatchHeader superseding(List<String> files) {
        return new BatchHeader(source, origin, schema, effect, cursor, operation, partial, captured, files, range);
    }

    public BatchHeader withRange(@Nullable CursorRange other) {
        return new BatchHeader(source, origin, schema, effect, cursor, operation, partial, captured, superseded, other);
    }

    /**
     * A header may be decoded from a topic, which can hold anything, so one that no source would send is refused with
     * an {@link IllegalArgumentException}.
     */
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
