package dev.landfall.ledger;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The state of a run that is meant to go on until it is stopped: a capture, a follow, a sync of messages or a stream's
 * sink.
 *
 * @param process who started the run, and on which host
 * @param silence the time since the run's last heartbeat; null for a run from before the ledger kept heartbeats
 * @param problem why the run could not read its source or write its target at that heartbeat
 */
public record ContinuousRun(
        long id,
        State state,
        String process,
        @Nullable Duration silence,
        @Nullable String problem) {
    public enum State {
        /** The run holds its lock. */
        LIVE,
        /** The run has recorded its end. */
        ENDED,
        /** The run's lock is gone, but it has recorded no end. It was killed, or has lost its connection. */
        LOST
    }
}
