package dev.landfall.connector.target;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/**
 * A request to show a load's staged rows to readers.
 *
 * @param committables what the writers returned, in the order of their splits
 * @param counts what the splits have read, written and rejected
 * @param rejectSchema the staged columns under the source's names, for a target whose constraints refuse rows only now
 * @param rejectLimit how many rejects the load may have in all, for such a target
 */
public record Commit(
        CommitId id, List<Committable> committables, RowCounts counts, TableSchema rejectSchema, RowLimit rejectLimit) {
    /** The result when every staged row has been committed. */
    public CommitResult done() {
        return new CommitResult(true, counts);
    }

    /** The result when the table has been left as it was, and trying this commit again would be of no use. */
    public CommitResult refused(LandfallException why) {
        return new CommitResult(false, counts, why);
    }
}
