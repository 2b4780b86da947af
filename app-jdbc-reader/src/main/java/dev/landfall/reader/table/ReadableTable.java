package dev.landfall.reader.table;

import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.reader.cursor.CursorTable;
import dev.landfall.reader.split.Rows;
import java.util.List;
import java.util.Optional;

/** A described table, and its database's way of streaming rows from it. Thread-safe. */
public interface ReadableTable extends CursorTable {
    /** What the user should know about any read of it. */
    List<String> notes();

    /**
     * Whether several sessions can each {@link #streamPart read a part} and together give one state of the table.
     *
     * @param apart whether the sessions would be in different processes
     */
    default boolean splitsShareSnapshot(boolean apart) {
        return true;
    }

    /** Why the table must be read as a single split, if it must. */
    default Optional<String> whyUnsplit() {
        return Optional.empty();
    }

    /** Names that moment for other processes, and fixes it if no split has yet. Empty if there is none. */
    default Optional<String> moment() {
        return Optional.empty();
    }

    /** Makes the whole source read as of a {@link #moment} that another process keeps. */
    default void joinMoment(String moment) {}

    /**
     * Streams rows, once the table has proved to be as it was described.
     *
     * @param model what the batches are to carry: the table's columns, with the key that the user chose
     */
    SplitReader stream(Rows rows, TableSchema model);

    /** Streams likewise one of several parts of the rows, all of which are read as of one moment. */
    default SplitReader streamPart(Rows part, TableSchema model) {
        return stream(part, model);
    }

    /** Streams likewise rows that the parts divide between them, in one session, which may take the parts in turn. */
    default SplitReader streamInTurn(Rows rows, List<Rows> parts, TableSchema model) {
        return stream(rows, model);
    }

    /** Streams at most that many rows, as they are now. */
    SplitReader peek(Rows rows, TableSchema model, int limit);
}
