package dev.landfall.core.target;

import dev.landfall.core.row.RowCounts;

/**
 * How publishing ended. The table's own constraints can reject rows even then.
 *
 * @param published false if those rejects passed the limit
 */
public record Publication(boolean published, RowCounts counts) {}
