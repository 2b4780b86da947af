package dev.landfall.reader.table;

import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.reader.cursor.CursorTable;
import dev.landfall.reader.split.Rows;
import java.util.List;
import java.util.Optional;

/**
 * A described table, with its database's way of streaming rows. {@link JdbcScan} calls {@link #stream} for a whole
 * table, {@link #streamPart} for each of several splits, and {@link #streamInTurn} where the splits cannot share a
 * snapshot. Implementations are thread-safe.
 */
public interface ReadableTable extends CursorTable {
    /** Returns what the user should know about any read of the table. */
    List<String> notes();

    /**
     * Whether several sessions can each {@link #streamPart read a part} and together give one state of the table.
     *
     * @param apart whether the sessions would be in different processes
     */
    default boolean splitsShareSnapshot(boolean apart) {
        return true;
    }

    /** Returns why the table must be read as a single split, if it must. */
    default Optional<String> whyUnsplit() {
        return Optional.empty();
    }

    /**
     * Returns a name by which other processes can join the splits' snapshot, and takes the snapshot if no split has
     * yet. Returns nothing if there is no snapshot to share.
     */
    default Optional<String> moment() {
        return Optional.empty();
    }

    /** Makes the whole source read as of a {@link #moment} that another process keeps. */
    default void joinMoment(String moment) {}

    /**
     * Streams rows, after checking that the table is still as it was described.
     *
     * @param model the schema of the batches: the table's columns, with the key that the user chose
     */
    SplitReader stream(Rows rows, TableSchema model);

    /** Like {@link #stream}, for one of several parts of the rows. All parts are read as of one moment. */
    default SplitReader streamPart(Rows part, TableSchema model) {
        return stream(part, model);
    }

    /**
     * Like {@link #stream}, for rows that are divided into parts. One session reads them, and may query the parts one
     * after another.
     */
    default SplitReader streamInTurn(Rows rows, List<Rows> parts, TableSchema model) {
        return stream(rows, model);
    }

    /** Streams at most {@code limit} rows, as they are now. */
    SplitReader peek(Rows rows, TableSchema model, int limit);
}
