package dev.landfall.core.target;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.row.RowCounts;
import org.jspecify.annotations.Nullable;

/**
 * How publishing ended. The table's own constraints can reject rows even then.
 *
 * @param published false if those rejects passed the limit
 * @param failure what the user must be told, where the target's DDL has committed a part of the work
 */
public record Publication(
        boolean published, RowCounts counts, @Nullable LandfallException failure) {
    public Publication(boolean published, RowCounts counts) {
        this(published, counts, null);
    }
}
