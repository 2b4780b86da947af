package dev.landfall.cdc.postgres;

import dev.landfall.connector.schema.TablePath;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Does what a {@link KeyGuard} does, a moment late and with no privilege. It has a thread of its own, so that the
 * source's writes never wait for a capture that is behind.
 */
final class KeyWatch implements AutoCloseable {
    private static final long PAUSE = Duration.ofMillis(200).toNanos();

    /** Looking through a large catalog takes at most one part in so many of the time. */
    private static final int SHARE = 20;

    private final Publication publication;
    private final Thread thread = new Thread(this::watch, "keys");
    private volatile boolean closed;

    KeyWatch(Publication publication) {
        this.publication = publication;
        thread.setDaemon(true);
        thread.start();
    }

    private void watch() {
        while (!closed) {
            long start = System.nanoTime();
            List<TablePath> refusing = Catalog.attempt(() -> Optional.of(publication.refusingWrites()))
                    .orElse(List.of());
            long pause = Math.max(PAUSE, (System.nanoTime() - start) * SHARE);
            refusing.forEach(publication::tryRemove);
            LockSupport.parkNanos(pause);
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }
}
