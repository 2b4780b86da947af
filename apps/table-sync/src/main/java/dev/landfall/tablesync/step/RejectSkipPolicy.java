package dev.landfall.tablesync.step;

import dev.landfall.connector.row.RowLimit;
import org.springframework.batch.core.step.skip.SkipPolicy;

/**
 * Skips dirty rows, and no other failure. It goes on skipping for a while after a table's limit has been passed, so that
 * the user can correct many rejects at once. Whether the table is published is decided afterwards.
 */
record RejectSkipPolicy(RowLimit limit) implements SkipPolicy {
    /** The count is that of the whole table, over all of its splits. */
    @Override
    public boolean shouldSkip(Throwable failure, long skipCount) {
        return failure instanceof DirtyRowException && !limit.gatheredEnough(skipCount);
    }
}
