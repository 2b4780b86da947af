package dev.landfall.jobs;

import dev.landfall.connector.option.Options;
import dev.landfall.engine.report.SyncReport;

/** Hears what a job does. Notices can come from any thread, and the other calls come from the thread that runs the job. */
public interface JobListener {
    /** Takes a sentence for the user, such as the reason for a wait. */
    void notice(String message);

    /** A sync has begun a load, whose progress {@link JobService#status} gives. A source without end has no such load. */
    default void loadStarted(JobRun job) {}

    /** That load has ended. For a sync that polls, the load is its first poll. */
    default void loadEnded() {}

    /** A sync has ended, in whatever way. The options are those of its step, before they were prepared. */
    default void syncEnded(Options typed, SyncReport report) {}
}
