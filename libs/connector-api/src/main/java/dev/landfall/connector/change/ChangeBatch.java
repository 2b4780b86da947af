package dev.landfall.connector.change;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import java.util.Set;

/**
 * Some rows of one table, together with the rows that their source has rejected.
 *
 * @param leftOut the columns that the rows are known to lack: the unchanged values of a partial row, and those fields
 *     of messages that have only ever been null. This set is not sent through a broker
 */
public record ChangeBatch(BatchHeader header, Piece piece, RowBatch rows, Set<String> leftOut) {
    public ChangeBatch(BatchHeader header, Piece piece, RowBatch rows) {
        this(header, piece, rows, Set.of());
    }

    /**
     * The place of a batch in a sequence. A window or a snapshot may take many batches, from {@link #FIRST} to {@link
     * #LAST}, and is written only when it is complete. A new {@code FIRST} discards a sequence that is unfinished.
     */
    public enum Piece {
        /** The batch stands by itself. */
        WHOLE,
        FIRST,
        MIDDLE,
        LAST,
        /**
         * The batch has no rows, and its {@link CaptureEvent} changes the table itself. It discards an unfinished
         * snapshot.
         */
        EDIT
    }

    /**
     * Rows that stand by themselves. They are appended to their table, or upserted if their schema has a key.
     *
     * @param source the default prefix of the table's name in the target. It may be empty
     * @param origin tells the rows' source from any other, and holds no secret
     */
    public static ChangeBatch of(String source, String origin, RowBatch rows) {
        TableSchema schema = rows.schema();
        BatchHeader header = new BatchHeader(
                new SourceName(source, schema.path()), origin, schema, BatchHeader.Effect.ROWS, null, null, false);
        return new ChangeBatch(header, Piece.WHOLE, rows);
    }

    /** A piece with no rows, which only marks where a window or a snapshot starts or ends. */
    public static ChangeBatch mark(BatchHeader header, Piece piece) {
        return new ChangeBatch(header, piece, new RowBatchBuilder(header.schema()).build());
    }
}
