package dev.landfall.ledger;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a run stands that is meant to go on until it is stopped: a capture, a follow, a sync of messages or a stream's sink.
 *
 * @param process who started it, and where
 * @param silence the time since its last heartbeat; null for a run from before the ledger kept heartbeats
 * @param trouble why it could not read its source or write its target at that heartbeat
 */
public record ContinuousRun(
        long id,
        State state,
        String process,
        @Nullable Duration silence,
        @Nullable String trouble) {
    public enum State {
        /** It holds its lock. */
        LIVE,
        /** It has recorded its end. */
        ENDED,
        /** Its lock is gone with no such record: it was killed, or has lost its connection. */
        LOST
    }
}
