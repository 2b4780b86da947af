package dev.landfall.connector.source;

import java.util.List;

/**
 * The splits of one table.
 *
 * @param resumable whether the splits still hold each row exactly once if they are read at different times, as ranges
 *     of a primary key do
 * @param estimatedRows roughly how many rows there are. The engine uses it to show progress, to order the tables, and
 *     to recognise small ones
 */
public record SplitPlan(List<Split> splits, boolean resumable, long estimatedRows) {
    /** A table with fewer rows than this counts as small. Sources count such rows rather than estimate them. */
    public static final int SMALL_ROWS = 20_000;

    public boolean isSmall() {
        return estimatedRows < SMALL_ROWS;
    }
}
