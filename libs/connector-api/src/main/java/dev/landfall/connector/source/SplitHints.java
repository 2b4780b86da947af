package dev.landfall.connector.source;

import org.jspecify.annotations.Nullable;

/**
 * Tells a source how the user wants a table to be split.
 *
 * @param channels how many splits are copied at the same time
 * @param splits how many splits to make, or null to decide by the table's size
 * @param splitKey the column to split by, as the user typed it, or null to let the source choose
 * @param apart whether each split may be read by a different process, in which case the splits cannot share a query
 */
public record SplitHints(
        int channels, @Nullable Integer splits, @Nullable String splitKey, boolean apart) {
    public SplitHints(int channels, @Nullable Integer splits, @Nullable String splitKey) {
        this(channels, splits, splitKey, false);
    }
}
