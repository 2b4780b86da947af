package dev.landfall.engine.message;

import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowBatchBuilder;
import java.util.Set;

/**
 * Some rows of one table, with the rows that their source rejected.
 *
 * @param leftOut the columns that the rows are known to lack: a partial row's unchanged values, and messages' fields
 *     that have only been null. Only the process that read them has these
 */
public record Arrival(Heading heading, Piece piece, RowBatch rows, Set<String> leftOut) {
    public Arrival(Heading heading, Piece piece, RowBatch rows) {
        this(heading, piece, rows, Set.of());
    }

    /** A window or a snapshot lands whole, however many messages it takes. One that starts anew voids an unfinished one. */
    public enum Piece {
        WHOLE,
        FIRST,
        MIDDLE,
        LAST,
        /** No rows, but a {@link Captured} step that changes the table itself. It voids an unfinished snapshot. */
        EDIT
    }

    /** A piece with no rows, which only marks where a window or a snapshot starts or ends. */
    public static Arrival mark(Heading heading, Piece piece) {
        return new Arrival(heading, piece, new RowBatchBuilder(heading.schema()).build());
    }
}
