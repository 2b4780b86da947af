package dev.landfall.connector.source;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Tells {@link Scan#since} which column shows that a row is new or changed, and where to start reading.
 *
 * @param column the cursor column, spelt as in the scan's schema
 * @param position the {@link Scan#position} of an earlier scan, or null to read from the start
 * @param startFrom the value at which to start when there is no position, as the user typed it
 * @param lookBack how long after its cursor value a row may still become visible, where the source cannot tell that by
 *     itself; null for the source's default
 * @param ordered whether the rows must come in one split, ordered by the cursor and then by the table's own key
 */
public record Cursor(
        String column,
        @Nullable String position,
        @Nullable String startFrom,
        @Nullable Duration lookBack,
        boolean ordered) {}
