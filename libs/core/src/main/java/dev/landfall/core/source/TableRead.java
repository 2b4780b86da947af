package dev.landfall.core.source;

import dev.landfall.core.row.RowBatch;
import dev.landfall.core.schema.TableSchema;
import java.util.List;

/** The selected rows of one table, ready to be split and read. Thread-safe. */
public interface TableRead {
    /** The model of the rows that will be read. */
    TableSchema schema();

    /** What the user should know about this read, each a sentence for the summary. */
    List<String> notes();

    /** Narrows the rows to those that may be new or changed, and works out where the next such read starts. */
    CursorRead since(Cursor cursor);

    /** Divides the rows so that each is in exactly one split. There is always at least one split. */
    SplitPlan split(SplitHints hints);

    /** Starts reading a split. One from a resumable plan may have been made by another process. */
    SplitReader open(Split split);

    /** A few of the rows, for showing. */
    RowBatch sample(int rows);
}
