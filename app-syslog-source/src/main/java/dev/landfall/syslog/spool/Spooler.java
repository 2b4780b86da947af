package dev.landfall.syslog.spool;

import dev.landfall.messages.MessageBuffer;
import dev.landfall.syslog.listen.Frame;
import dev.landfall.syslog.listen.Receiver;
import dev.landfall.syslog.option.SyslogOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Moves what a receiver takes in to its spool, on a thread that never waits for the target. Thread-safe. */
public final class Spooler {
    private static final Duration IDLE = Duration.ofMillis(100);
    private static final Duration LULL = Duration.ofMillis(20);

    private final Receiver receiver;
    private final MessageBuffer<Frame> backlog;
    private final Spool spool;
    private final long mostBytes;
    private final Map<String, String> news = new ConcurrentHashMap<>();
    private final CompletableFuture<Void> work;
    private volatile List<Frame> inHand = List.of();
    private volatile boolean finishing;

    /** The backlog is the one that the receiver fills. */
    public Spooler(Receiver receiver, MessageBuffer<Frame> backlog, Spool spool, long mostBytes) {
        this.receiver = receiver;
        this.backlog = backlog;
        this.spool = spool;
        this.mostBytes = mostBytes;
        this.work = CompletableFuture.runAsync(this::moveAll, task -> {
            Thread thread = new Thread(task, "spool");
            thread.setDaemon(true);
            thread.start();
        });
    }

    private void moveAll() {
        try {
            while (!(receiver.hasEnded() && unspooled() == 0) && moveSome()) {
                // Each turn waits for messages, or for room.
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Tells whether to go on. At the end the limit gives way, since what stays in memory is lost. */
    private boolean moveSome() throws InterruptedException {
        if (inHand.isEmpty()) {
            inHand = backlog.take(IDLE, LULL);
        } else if (spool.bytes() >= mostBytes && !finishing) {
            news.put(
                    "full",
                    "The spool in %s is full, so senders wait or their datagrams are dropped. %s sets its size."
                            .formatted(spool.folder(), SyslogOptions.MAX_SPOOL));
            Thread.sleep(LULL.toMillis());
        } else {
            try {
                spool.append(inHand);
                inHand = List.of();
            } catch (IOException e) {
                news.put(
                        "disk",
                        "Messages cannot be kept in %s: %s. Make room there."
                                .formatted(spool.folder(), e.getMessage()));
                Thread.sleep(IDLE.toMillis());
                return !finishing;
            }
        }
        return true;
    }

    /** How many messages are in memory alone. */
    public long unspooled() {
        return (long) inHand.size() + backlog.size();
    }

    /** Has what has been sent taken in and spooled, and does not wait for that. */
    public void finish() {
        finishing = true;
        receiver.drain();
    }

    /** Whether nothing more will be spooled. */
    public boolean hasEnded() {
        return work.isDone();
    }

    /** What an operator should know, and has not been told. */
    public List<String> news() {
        return Stream.concat(
                        receiver.news().stream(),
                        List.copyOf(news.keySet()).stream().map(news::remove))
                .toList();
    }

    /** Finishes, which takes seconds at most, even on a thread that has been interrupted. */
    public void close() {
        finish();
        try (receiver) {
            work.join();
        }
    }
}
