package dev.landfall.connector.source;

import org.jspecify.annotations.Nullable;

/**
 * How the user wants a table split.
 *
 * @param channels how many splits are copied at once
 * @param splits how many splits to make, or null to go by the table's size
 * @param splitKey the column to split by, as the user typed it, or null to choose
 * @param apart whether each split may be read by another process, so that none can share a query
 */
public record SplitHints(
        int channels, @Nullable Integer splits, @Nullable String splitKey, boolean apart) {
    public SplitHints(int channels, @Nullable Integer splits, @Nullable String splitKey) {
        this(channels, splits, splitKey, false);
    }
}
