package dev.landfall.engine.follow;

import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.messages.OversizedBody;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The thread that runs a change source. It can be stopped gracefully, and it keeps any failure for its owner to read.
 */
public final class ChangeSourceThread {
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** Runs the change source, with a new collector each time that one is lost. */
    public interface Work {
        void run() throws InterruptedException;
    }

    private final ChangeSource changeSource;
    private final Duration grace;
    private final Thread thread;
    private volatile boolean interrupted;
    private volatile @Nullable LandfallException failure;

    public ChangeSourceThread(ChangeSource changeSource, Work work) {
        this(changeSource, work, GRACE);
    }

    ChangeSourceThread(ChangeSource changeSource, Work work, Duration grace) {
        this.changeSource = changeSource;
        this.grace = grace;
        this.thread = new Thread(() -> run(work), "change-source");
    }

    private void run(Work work) {
        try {
            OversizedBody.removeAbandonedDrafts();
            work.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            failure = interrupted ? null : LandfallException.from(e);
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

    /** The failure that ended the work, if any. An error that an interrupt has caused does not count. */
    public @Nullable LandfallException failure() {
        return failure;
    }

    /** An error that says how many messages were lost, if the source ended with some that will not be sent again. */
    public @Nullable LandfallException loss() {
        long count = changeSource.messagesAtRisk();
        return count == 0
                ? null
                : LandfallException.failed(
                        "Lost about %s that had been received and not committed. Their senders do not send them again."
                                .formatted(Plurals.counted(count, "message")));
    }

    /**
     * Ends the work, by an interrupt if need be.
     *
     * @param gracefully whether the change source may first commit what it has
     * @param commits counts the commits so far. The source is not interrupted while that number keeps growing
     */
    public void stop(boolean gracefully, LongSupplier commits) throws InterruptedException {
        if (gracefully && changeSource.finish()) {
            long before;
            do {
                before = commits.getAsLong();
                thread.join(grace.toMillis());
            } while (thread.isAlive() && commits.getAsLong() != before);
        }
        interrupted = true;
        thread.interrupt();
        thread.join(grace.toMillis());
    }
}
