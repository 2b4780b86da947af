package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The events that one thread has read from a log and another has yet to handle, bounded in bytes. */
public final class EventBuffer {
    private static final int MOST_BYTES = 24 << 20;
    private static final int OVERHEAD = 64;
    private static final byte[] END = new byte[0];

    private final BlockingQueue<byte[]> events = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MOST_BYTES);
    private volatile @Nullable RuntimeException failure;

    /** Tells whether there was room within a second. */
    public boolean offer(byte[] event) throws InterruptedException {
        return room.tryAcquire(weight(event), 1, TimeUnit.SECONDS) && events.add(event);
    }

    /** Ends the stream of events. The first failure is thrown once the events before it have been handled. */
    public synchronized void fail(RuntimeException why) {
        if (failure == null) {
            failure = why;
            events.add(END);
        }
    }

    public byte @Nullable [] poll(Duration wait) throws InterruptedException {
        byte[] event = events.poll(wait.toNanos(), TimeUnit.NANOSECONDS);
        if (event != null && event.length == 0) {
            throw requireNonNull(failure);
        } else if (event != null) {
            room.release(weight(event));
        }
        return event;
    }

    private static int weight(byte[] event) {
        return Math.min(MOST_BYTES - OVERHEAD, event.length) + OVERHEAD;
    }
}
