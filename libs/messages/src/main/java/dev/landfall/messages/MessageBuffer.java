package dev.landfall.messages;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A queue of messages between the threads that receive them and the thread that commits them. It is bounded in bytes,
 * so receivers wait while the target is slow.
 */
public final class MessageBuffer<M> {
    /** What a message takes in memory besides its bytes. */
    private static final int OVERHEAD = 96;

    private static final long BATCH_BYTES = 8 << 20;
    private static final long MOST_BYTES = 4 * BATCH_BYTES;
    private static final long LONGEST_LINGER = Duration.ofMillis(200).toNanos();

    private final Deque<Batch<M>> batches = new ArrayDeque<>();
    private long bytes;
    private long added;

    private static final class Batch<M> {
        final List<M> messages = new ArrayList<>();
        long bytes;
    }

    /** Adds a message once there is room. */
    public synchronized void put(M message, int size) throws InterruptedException {
        while (!offer(message, size)) {
            wait();
        }
    }

    /** Adds a message if there is room, and returns whether there was. */
    public synchronized boolean offer(M message, int size) {
        if (bytes >= MOST_BYTES) {
            return false;
        }
        if (batches.isEmpty() || batches.getLast().bytes >= BATCH_BYTES) {
            batches.add(new Batch<>());
            notifyAll();
        }
        Batch<M> last = batches.getLast();
        last.messages.add(message);
        last.bytes += size + OVERHEAD;
        bytes += size + OVERHEAD;
        added++;
        return true;
    }

    /**
     * Removes and returns the oldest messages, as many as make one commit.
     *
     * @param timeout how long to wait for the first message before returning none
     * @param idleGap how long a pause between messages ends a batch that is not full
     */
    public synchronized List<M> take(Duration timeout, Duration idleGap) throws InterruptedException {
        long start = System.nanoTime();
        for (long left = timeout.toNanos(); batches.isEmpty(); left = timeout.toNanos() - (System.nanoTime() - start)) {
            if (left <= 0) {
                return List.of();
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        start = System.nanoTime();
        long seen = 0;
        while (seen != added && batches.getFirst().bytes < BATCH_BYTES && System.nanoTime() - start < LONGEST_LINGER) {
            seen = added;
            TimeUnit.NANOSECONDS.timedWait(this, idleGap.toNanos());
        }
        Batch<M> first = batches.removeFirst();
        bytes -= first.bytes;
        notifyAll();
        return first.messages;
    }

    public synchronized int size() {
        return batches.stream().mapToInt(batch -> batch.messages.size()).sum();
    }
}
