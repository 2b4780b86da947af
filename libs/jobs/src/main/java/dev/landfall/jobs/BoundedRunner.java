package dev.landfall.jobs;

import dev.landfall.engine.run.SyncRun;

/**
 * Takes a run through planning, copying and publishing, and repeats that while the run asks for another attempt. The
 * module of the task implements this with a Spring Batch job.
 */
public interface BoundedRunner {
    /** Returns when the run has ended. A failure is recorded in the run, whose report has it. */
    void run(SyncRun run);
}
