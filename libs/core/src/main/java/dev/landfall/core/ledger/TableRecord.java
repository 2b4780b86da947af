package dev.landfall.core.ledger;

import dev.landfall.core.row.RowCounts;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger holds on one target table.
 *
 * @param published null until a load has been published
 */
public record TableRecord(
        @Nullable Published published, @Nullable UnfinishedLoad unfinished) {
    public static final TableRecord EMPTY = new TableRecord(null, null);

    /** The latest load that readers can see. */
    public record Published(long loadId, Job owner, TableModel model, RowCounts counts) {}
}
