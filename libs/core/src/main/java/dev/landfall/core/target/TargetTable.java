package dev.landfall.core.target;

import dev.landfall.core.ledger.Load;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.core.source.Split;
import java.util.List;

/**
 * A table about to be loaded. The engine calls {@link #stage} or {@link #adopt}, then {@link #write} for each split from
 * any number of threads, then {@link #publish}. Until that commits, readers see no change.
 */
public interface TargetTable {
    /** The statements that create or alter the table; empty if it stays as it is. */
    List<String> ddl();

    /**
     * The columns that rows must come in, with the types that they will really have: those of the model that the table
     * will have and does not compute itself, in the model's order, and then {@link ControlColumns#DELETE} for changes.
     */
    TableSchema staged();

    /** The other tables that this one's foreign keys refer to. */
    List<TablePath> parents();

    /** The tables that inherit from this one, if it passes the rows that it is given on to them. Their rows count as its own. */
    default List<TablePath> routedTo() {
        return List.of();
    }

    /** How many rows a {@link Write.Replace} would remove now. */
    long rowsToReplace();

    /** Makes an empty place for a load's rows, and fails now if they could not be published for want of a privilege. */
    void stage(Load load);

    /** Whether an earlier load's rows are still there. */
    boolean isStaged(long loadId);

    /** Goes on with what an earlier run staged. */
    void adopt(Load load);

    /** Gets ready to write splits of a load that another process has staged, and will publish. Changes nothing. */
    void join(Load load);

    SplitWriter write(Load load, Split split);

    /**
     * Alters the table, shows the staged rows to readers and records it in the ledger, all at once or not at all.
     *
     * @param rows the staged columns, under the names by which rejects know them
     * @param staged what the splits counted
     */
    Publication publish(Load load, TableSchema rows, RowCounts staged, RowLimit limit);
}
