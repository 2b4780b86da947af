package dev.landfall.jobs;

import dev.landfall.engine.report.TableProgress;
import java.util.List;

/**
 * How a job stands.
 *
 * @param tables the progress of the tables of the latest sync
 */
public record JobStatus(State state, List<TableProgress> tables) {
    public enum State {
        RUNNING,
        /** It has been asked to stop, and has not ended yet. */
        STOPPING,
        /** {@link JobRun#await} gives its report without waiting. */
        ENDED
    }
}
