package dev.landfall.core.target;

import dev.landfall.core.ledger.Load;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Split;
import java.util.List;

/**
 * A table about to be loaded. The engine calls {@link #stage} or {@link #adopt}, then {@link #write} for each split from
 * any number of threads, then {@link #publish}. Until that commits, readers see no change.
 */
public interface TargetTable {
    /** The statements that create or alter the table; empty if it fits already. */
    List<String> ddl();

    /** The types that the model's columns will really have, in the model's order. Rows must come in these. */
    List<DataType> columnTypes();

    /** Makes an empty place for a load's rows. */
    void stage(Load load);

    /** Whether an earlier load's rows are still there. */
    boolean isStaged(long loadId);

    /** Goes on with what an earlier run staged. */
    void adopt(Load load);

    SplitWriter write(Load load, Split split);

    /**
     * Alters the table, shows the staged rows to readers and records it in the ledger, all at once or not at all.
     *
     * @param rows the model by which rejects name the columns
     * @param staged what the splits counted
     */
    Publication publish(Load load, TableSchema rows, RowCounts staged, RowLimit limit);
}
