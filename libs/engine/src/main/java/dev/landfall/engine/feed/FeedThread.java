package dev.landfall.engine.feed;

import dev.landfall.core.error.LandfallException;
import dev.landfall.engine.report.SyncReport;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The thread on which a runner keeps a feed going, and the way to end it. */
public final class FeedThread {
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** Runs the feed, on one outlet after another. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private final Feed feed;
    private final Duration grace;
    private final Thread thread;
    private volatile boolean brokenOff;
    private volatile @Nullable LandfallException failure;

    public FeedThread(Feed feed, Work work) {
        this(feed, work, GRACE);
    }

    FeedThread(Feed feed, Work work, Duration grace) {
        this.feed = feed;
        this.grace = grace;
        this.thread = new Thread(() -> run(work), "feed");
    }

    private void run(Work work) {
        try {
            OversizedBody.removeAbandonedDrafts();
            work.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            failure = brokenOff ? null : LandfallException.from(e);
        } finally {
            feed.close();
        }
    }

    public void start() {
        thread.start();
    }

    public boolean hasEnded() {
        return !thread.isAlive();
    }

    /** What the work threw, unless it was being broken off. */
    public @Nullable LandfallException failure() {
        return failure;
    }

    /** What the end of the work has cost, if the feed held messages that nobody sends again. */
    public @Nullable LandfallException loss() {
        long count = feed.perishable();
        return count == 0
                ? null
                : LandfallException.failed(
                        "Lost about %s that had been received and not committed. Their senders do not send them again."
                                .formatted(SyncReport.counted(count, "message")));
    }

    /**
     * Ends the work.
     *
     * @param gently whether the feed may first commit what it has
     * @param commits counts them. A feed that goes on committing is waited for
     */
    public void stop(boolean gently, LongSupplier commits) throws InterruptedException {
        if (gently && feed.finish()) {
            long before;
            do {
                before = commits.getAsLong();
                thread.join(grace.toMillis());
            } while (thread.isAlive() && commits.getAsLong() != before);
        }
        brokenOff = true;
        thread.interrupt();
        thread.join(grace.toMillis());
    }
}
