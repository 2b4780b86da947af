package dev.landfall.engine.follow;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.messages.OversizedBody;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The thread on which a runner keeps a change source going, and the way to end it. */
public final class ChangeSourceThread {
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** Runs the change source, on one collector after another. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private final ChangeSource changeSource;
    private final Duration grace;
    private final Thread thread;
    private volatile boolean brokenOff;
    private volatile @Nullable LandfallException failure;

    public ChangeSourceThread(ChangeSource changeSource, Work work) {
        this(changeSource, work, GRACE);
    }

    ChangeSourceThread(ChangeSource changeSource, Work work, Duration grace) {
        this.changeSource = changeSource;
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
            changeSource.close();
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

    /** What the end of the work has cost, if the change source held messages that nobody sends again. */
    public @Nullable LandfallException loss() {
        long count = changeSource.perishable();
        return count == 0
                ? null
                : LandfallException.failed(
                        "Lost about %s that had been received and not committed. Their senders do not send them again."
                                .formatted(Plurals.counted(count, "message")));
    }

    /**
     * Ends the work.
     *
     * @param gently whether the change source may first commit what it has
     * @param commits counts them. A change source that goes on committing is waited for
     */
    public void stop(boolean gently, LongSupplier commits) throws InterruptedException {
        if (gently && changeSource.finish()) {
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
