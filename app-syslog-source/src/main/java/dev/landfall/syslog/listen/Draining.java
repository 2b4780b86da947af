package dev.landfall.syslog.listen;

import dev.landfall.messages.MessageBuffer;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Whether a receiver has been told to end, and for how long it still listens. Thread-safe. */
final class Draining {

    /** More than the buffers at both ends of a connection hold. */
    private static final long LAST_BYTES = 16 << 20;

    private final Duration grace;
    private final AtomicInteger held = new AtomicInteger();
    private final AtomicLong bytesSince = new AtomicLong();
    private volatile long heldAt = System.nanoTime();
    private volatile @Nullable Long since;

    Draining(Duration grace) {
        this.grace = grace;
    }

    void begin() {
        if (since == null) {
            since = System.nanoTime();
        }
    }

    boolean hasBegun() {
        return since != null;
    }

    /** Adds a message once there is room. */
    void put(Frame frame, MessageBuffer<Frame> backlog) throws InterruptedException {
        int size = frame.bytes().length;
        if (hasBegun()) {
            bytesSince.addAndGet(size);
        }
        if (!backlog.offer(frame, size)) {
            held.incrementAndGet();
            try {
                backlog.put(frame, size);
            } finally {
                heldAt = System.nanoTime();
                held.decrementAndGet();
            }
        }
    }

    /** A sender that was held back may have sent everything long ago, so its grace begins when it is read again. */
    boolean isOverdue() {
        Long begun = since;
        return begun != null && isOver(begun) && (bytesSince.get() > LAST_BYTES || (held.get() == 0 && isOver(heldAt)));
    }

    private boolean isOver(long start) {
        return System.nanoTime() - start > grace.toNanos();
    }
}
