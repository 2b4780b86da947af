package dev.landfall.connector.source;

import java.util.List;

/**
 * The splits of one table.
 *
 * @param resumable whether splits read at different times still hold each row once, as ranges of a primary key do
 * @param estimatedRows for progress, ordering and telling small tables
 */
public record SplitPlan(List<Split> splits, boolean resumable, long estimatedRows) {
    /** Below this, readers count a table's rows rather than estimate them, and a run takes the table for a small one. */
    public static final int SMALL_ROWS = 20_000;

    public boolean isSmall() {
        return estimatedRows < SMALL_ROWS;
    }
}
