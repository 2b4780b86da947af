package dev.landfall.engine.follow;

import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.util.Retry;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Runs one poll after another, with {@code --interval} between them. While an outage lasts, the pause grows as {@link
 * Retry#OUTAGE} says. Both {@code sync --follow} and the stream apps poll through this loop.
 */
public final class PollLoop {
    /** How a poll has ended. */
    public enum Outcome {
        /** The next poll follows after the interval. */
        POLLED,
        /** A server could not be reached, so the next poll may wait longer. */
        OUTAGE,
        /** There is to be no further poll. */
        LAST
    }

    /** One poll. An exception that it throws ends the loop. */
    public interface Poll {
        Outcome run() throws InterruptedException;
    }

    private final Duration interval;
    private final CountDownLatch stopping = new CountDownLatch(1);

    public PollLoop(Options options) {
        this.interval = options.value(CursorOptions.INTERVAL);
    }

    /** Polls at least once, and returns after the last poll or when the loop has been stopped. */
    public void run(Poll poll) throws InterruptedException {
        Retry.Attempts outages = Retry.OUTAGE.start();
        for (Outcome outcome = poll.run(); outcome != Outcome.LAST; outcome = poll.run()) {
            long pause = interval.toMillis();
            if (outcome == Outcome.OUTAGE) {
                pause = Math.max(pause, outages.countFailure().toMillis());
            } else {
                outages.reset();
            }
            if (stopping.await(pause, TimeUnit.MILLISECONDS)) {
                return;
            }
        }
    }

    /** Ends the loop once the poll that is under way has finished. Any thread may call this. */
    public void stop() {
        stopping.countDown();
    }

    public boolean isStopping() {
        return stopping.getCount() == 0;
    }
}
