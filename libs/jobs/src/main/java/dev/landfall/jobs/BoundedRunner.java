package dev.landfall.jobs;

import dev.landfall.engine.run.SyncRun;

/**
 * Takes a run through planning, copying and publishing, and repeats that while the run asks for another attempt. In the product
 * this is {@code TableSyncJob} in apps/table-sync, which calls {@link SyncRun#plan}, copies each split, and calls {@link
 * SyncRun#publish}.
 */
public interface BoundedRunner {
    /** Returns when the run has ended. A failure is recorded in the run, whose report has it. */
    void run(SyncRun run);
}
