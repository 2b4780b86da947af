package dev.landfall.connector.change;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import java.util.Set;

/**
 * Some rows of one table, with the rows that their source rejected.
 *
 * @param leftOut the columns that the rows are known to lack: a partial row's unchanged values, and messages' fields
 *     that have only been null. Only the process that read them has these
 */
public record ChangeBatch(BatchHeader header, Piece piece, RowBatch rows, Set<String> leftOut) {
    public ChangeBatch(BatchHeader header, Piece piece, RowBatch rows) {
        this(header, piece, rows, Set.of());
    }

    /** A window or a snapshot lands whole, however many messages it takes. One that starts anew voids an unfinished one. */
    public enum Piece {
        WHOLE,
        FIRST,
        MIDDLE,
        LAST,
        /** No rows, but a {@link CaptureEvent} step that changes the table itself. It voids an unfinished snapshot. */
        EDIT
    }

    /** A piece with no rows, which only marks where a window or a snapshot starts or ends. */
    public static ChangeBatch mark(BatchHeader header, Piece piece) {
        return new ChangeBatch(header, piece, new RowBatchBuilder(header.schema()).build());
    }
}
