package dev.landfall.ledger;

import dev.landfall.connector.change.ChangeSource;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a running stream feeds a table.
 *
 * @param rowsPerSecond over the last few seconds
 * @param lag the time since the stream last had everything that its source had, if it can tell
 * @param backlog the messages that wait at the source, for all of the stream's tables, if it can tell
 * @param retained the bytes of its log that the source keeps for the stream alone, if it does
 */
public record StreamRate(
        double rowsPerSecond,
        @Nullable Duration lag,
        @Nullable Long backlog,
        @Nullable Long retained) {
    /** How often a stream records that it is alive. */
    public static final Duration BEAT = ChangeSource.HEARTBEAT_INTERVAL;
}
