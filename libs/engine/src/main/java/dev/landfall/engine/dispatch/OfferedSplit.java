package dev.landfall.engine.dispatch;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.run.TableState;
import dev.landfall.ledger.SplitQueue;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A split that has been offered to the workers. Watching it updates its table as a local copy would. One thread uses
 * it.
 */
public final class OfferedSplit {
    private static final long SHORTEST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 250;

    /** How long the worker of a recalled split has to store its rejects and to report that. */
    private static final long GRACE = TimeUnit.SECONDS.toNanos(10);

    private final SplitQueue dispatch;
    private final SplitQueue.Offer offer;
    private final TableState table;
    private final Runnable onEnd;
    private final long offered = System.nanoTime();
    private RowCounts counts = RowCounts.NONE;
    private @Nullable Long recalled;

    OfferedSplit(SplitQueue dispatch, SplitQueue.Offer offer, TableState table, Runnable onEnd) {
        this.dispatch = dispatch;
        this.offer = offer;
        this.table = table;
        this.onEnd = onEnd;
    }

    /**
     * Watches the split for at most this long, and returns whether it has committed.
     *
     * @throws LandfallException if the split or its table has failed
     */
    public boolean awaitCommit(Duration atMost) throws InterruptedException {
        for (long began = System.nanoTime(); System.nanoTime() - began < atMost.toNanos(); ) {
            // The pause grows with the split's age, so that the end of a small split is seen soon, and a large split
            // costs few queries.
            long age = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - offered);
            Thread.sleep(Math.min(LONGEST_PAUSE_MILLIS, SHORTEST_PAUSE_MILLIS + age / 20));
            if (look()) {
                return true;
            }
        }
        return false;
    }

    private boolean look() {
        SplitQueue.SplitState state = dispatch.state(offer);
        if (state instanceof SplitQueue.Committed committed) {
            end(committed.counts(), true);
            return true;
        } else if (state instanceof SplitQueue.Failed failed) {
            table.fail(failed.failure());
            end(failed.counts(), false);
            throw requireNonNullElse(table.failure(), failed.failure());
        } else if (state instanceof SplitQueue.Copying copying) {
            count(copying.counts());
        }
        LandfallException failure = table.failure();
        if (failure != null && recalled == null) {
            recalled = System.nanoTime();
            dispatch.cancel(offer, failure.kind());
        } else if (failure != null
                && recalled != null
                && (state instanceof SplitQueue.Waiting || System.nanoTime() - recalled > GRACE)) {
            onEnd.run();
            throw failure;
        }
        return false;
    }

    private void end(RowCounts last, boolean whole) {
        count(last);
        dispatch.settle(offer);
        LandfallException failure = table.failure();
        if (whole || (failure != null && failure.kind() == LandfallException.Kind.REJECT_LIMIT)) {
            table.splitEnded(last, whole);
        }
        onEnd.run();
    }

    /** Passes the change in the counts on to the table. They can fall, when another worker starts the split over. */
    private void count(RowCounts now) {
        table.countElsewhere(now.read() - counts.read(), now.rejected() - counts.rejected());
        counts = now;
    }

    /** The counts that the split's worker has last reported. */
    public RowCounts counts() {
        return counts;
    }
}
