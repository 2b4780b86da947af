package dev.landfall.ledger;

import dev.landfall.connector.change.ChangeSource;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The rate at which a running stream writes to a table.
 *
 * @param rowsPerSecond the rate over the last few seconds
 * @param lag the time since the stream was last caught up with its source, if known
 * @param backlog the messages that wait at the source, for all of the stream's tables, if known
 * @param retained the bytes of log that the source retains only for this stream, if it retains any
 */
public record StreamRate(
        double rowsPerSecond,
        @Nullable Duration lag,
        @Nullable Long backlog,
        @Nullable Long retained) {
    /** How often a stream records that it is alive. */
    public static final Duration HEARTBEAT_INTERVAL = ChangeSource.HEARTBEAT_INTERVAL;
}
