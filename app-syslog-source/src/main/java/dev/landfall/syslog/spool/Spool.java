package dev.landfall.syslog.spool;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.syslog.listen.Frame;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The messages that one address has received and that have yet to be committed, on disk and in order. Thread-safe. */
public final class Spool implements AutoCloseable {
    private static final long BATCH_BYTES = 8 << 20;

    /** Each takes a block of the disk, however few its messages. */
    private static final long LEAST_FILE_BYTES = 4096;

    /**
     * The oldest messages, as many as make one commit.
     *
     * @param mark what to {@link #forget} once they have been committed
     */
    public record Batch(List<Frame> frames, String mark) {}

    private final Path folder;
    private final FileChannel lock;
    private final Deque<Segment> segments = new ArrayDeque<>();
    private long next;
    private long bytes;

    private Spool(Path folder, FileChannel lock) throws IOException {
        this.folder = folder;
        this.lock = lock;
        try (Stream<Path> files = Files.list(folder)) {
            files.sorted().flatMap(file -> Segment.of(file).stream()).forEach(this::add);
        }
    }

    /** Nothing if another listener has it. */
    public static Optional<Spool> open(Path folder) throws IOException {
        Optional<FileChannel> lock = Home.lock(folder.resolve("lock"));
        return lock.isEmpty() ? Optional.empty() : Optional.of(new Spool(folder, lock.get()));
    }

    public Path folder() {
        return folder;
    }

    /** For one thread at a time. */
    void append(List<Frame> frames) throws IOException {
        add(Segment.write(folder, next, frames));
    }

    private synchronized void add(Segment segment) {
        segments.add(segment);
        next = segment.number() + 1;
        bytes += room(segment);
        notifyAll();
    }

    private static long room(Segment segment) {
        return Math.max(segment.bytes(), LEAST_FILE_BYTES);
    }

    synchronized long bytes() {
        return bytes;
    }

    public synchronized long count() {
        return segments.stream().mapToLong(Segment::count).sum();
    }

    public synchronized boolean isEmpty() {
        return segments.isEmpty();
    }

    /** Nothing if no message comes in time. */
    public Optional<Batch> oldest(Duration timeout) throws InterruptedException {
        List<Segment> first = first(timeout);
        List<Frame> frames = new ArrayList<>();
        first.forEach(segment -> segment.read(frames));
        return first.isEmpty()
                ? Optional.empty()
                : Optional.of(new Batch(frames, first.get(first.size() - 1).name()));
    }

    private synchronized List<Segment> first(Duration timeout) throws InterruptedException {
        if (segments.isEmpty()) {
            TimeUnit.NANOSECONDS.timedWait(this, timeout.toNanos());
        }
        List<Segment> first = new ArrayList<>();
        long size = 0;
        for (Segment segment : segments) {
            size += segment.bytes();
            if (size > BATCH_BYTES && !first.isEmpty()) {
                break;
            }
            first.add(segment);
        }
        return first;
    }

    /** Removes a committed batch, if it is still here. The file of its mark goes last, so a crash leaves it to be found. */
    public synchronized void forget(String mark) {
        boolean more = segments.stream().anyMatch(segment -> segment.name().equals(mark));
        while (more) {
            Segment oldest = segments.getFirst();
            try {
                Files.deleteIfExists(oldest.file());
            } catch (IOException e) {
                throw new LandfallException(
                        LandfallException.Kind.FAILED,
                        "The messages in " + oldest.file()
                                + " have landed, but it cannot be removed. Check LANDFALL_HOME.",
                        e);
            }
            bytes -= room(segments.removeFirst());
            more = !oldest.name().equals(mark);
        }
    }

    /** An empty spool leaves no folder. */
    @Override
    public void close() {
        try (lock) {
            if (isEmpty()) {
                Files.deleteIfExists(folder.resolve("lock"));
                folder.toFile().delete();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
