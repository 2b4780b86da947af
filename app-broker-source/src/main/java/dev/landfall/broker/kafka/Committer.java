package dev.landfall.broker.kafka;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Commits on a thread of its own, one batch at a time, so that the next is read meanwhile. Closing waits for it. */
final class Committer implements AutoCloseable {
    /** One table's rows, and where they leave its topics. */
    record Commit(String name, List<ChangeBatch> rows, String checkpoint) {}

    private final Collector collector;
    private final ChangeSource.Listener listener;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(task -> {
        Thread committing = new Thread(task, "commit");
        committing.setDaemon(true);
        return committing;
    });
    private Future<?> underWay = CompletableFuture.completedFuture(null);

    Committer(Collector collector, ChangeSource.Listener listener) {
        this.collector = collector;
        this.listener = listener;
    }

    boolean isIdle() {
        return underWay.isDone();
    }

    /**
     * Starts on these once the last have been committed, or throws what kept those from it.
     *
     * @param caughtUp the last time at which nothing was left to read
     */
    void submit(List<Commit> commits, @Nullable Instant caughtUp) {
        await();
        underWay = thread.submit(() -> {
            for (Commit commit : commits) {
                commit.rows().forEach(collector::send);
                collector.commit(commit.name(), commit.checkpoint());
            }
            Optional.ofNullable(caughtUp).ifPresent(listener::caughtUp);
        });
    }

    void await() {
        Future<?> last = underWay;
        underWay = CompletableFuture.completedFuture(null);
        try {
            last.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : LandfallException.from(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Collector.Lost(e);
        }
    }

    @Override
    public void close() {
        try {
            await();
        } finally {
            thread.shutdownNow();
        }
    }
}
