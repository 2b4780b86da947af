package dev.landfall.connector.source;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where an incremental read starts.
 *
 * @param column as the table's model names it
 * @param position what an earlier read gave as its {@link Scan#position}; null to read from the start
 * @param startFrom a value as the user typed it, at which to start when there is no position
 * @param lookBack how late a row may become visible in ways that the source cannot show; null for its default
 * @param ordered whether the rows must come in one split, in the order of the cursor and then of the table's own key
 */
public record Cursor(
        String column,
        @Nullable String position,
        @Nullable String startFrom,
        @Nullable Duration lookBack,
        boolean ordered) {}
