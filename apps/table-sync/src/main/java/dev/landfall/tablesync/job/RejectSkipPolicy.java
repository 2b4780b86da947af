package dev.landfall.tablesync.job;

import dev.landfall.connector.row.RowLimit;
import org.springframework.batch.core.step.skip.SkipPolicy;

/**
 * Skips dirty rows, and nothing else. It goes on for a while past a table's limit, so that the user gets many rejects to
 * mend at once; whether the table is published is settled afterwards.
 */
record RejectSkipPolicy(RowLimit limit) implements SkipPolicy {
    /** The count is the whole table's, over all of its splits. */
    @Override
    public boolean shouldSkip(Throwable failure, long skipCount) {
        return failure instanceof DirtyRowException && !limit.gatheredEnough(skipCount);
    }
}
