package dev.landfall.connector.target;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import org.jspecify.annotations.Nullable;

/**
 * How a commit ended.
 *
 * @param published false if the table was left as it was
 * @param counts the load's, with any rows that the table's own constraints have rejected or filtered
 * @param failure why the commit was refused, unless that was for too many rejects; or what went wrong after it was made
 */
public record CommitResult(
        boolean published, RowCounts counts, @Nullable LandfallException failure) {
    public CommitResult(boolean published, RowCounts counts) {
        this(published, counts, null);
    }
}
