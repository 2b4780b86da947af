package dev.landfall.files.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.source.SplitReader;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Parses on a thread of its own. A file is one split, so parsing and the target would otherwise take turns on one channel. */
final class ReadAhead implements SplitReader {

    /** More than the writer sends before it waits for the target. */
    static final int BYTES = 6 << 20;

    /** The last has no batch, and perhaps a failure. */
    private record Read(@Nullable RowBatch batch, @Nullable Throwable failure) {}

    private final SplitReader reader;
    private final BlockingQueue<Read> ready = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(BYTES);
    private final Thread thread = new Thread(this::fill, "read-ahead");
    private volatile boolean closed;

    ReadAhead(SplitReader reader) {
        this.reader = reader;
        thread.setDaemon(true);
        thread.start();
    }

    private void fill() {
        try {
            for (RowBatch batch = reader.next(); batch != null && !closed; batch = reader.next()) {
                room.acquire(weight(batch));
                ready.add(new Read(batch, null));
            }
            ready.add(new Read(null, null));
        } catch (InterruptedException | RuntimeException | Error e) {
            ready.add(new Read(null, e));
        }
    }

    private static int weight(RowBatch batch) {
        return Math.min(
                BYTES,
                Math.max(
                        RowBatchBuilder.BATCH_BYTES,
                        batch.retainedBytes()
                                + batch.rejects().stream()
                                        .mapToInt(Reject::size)
                                        .sum()));
    }

    @Override
    public @Nullable RowBatch next() {
        Read read;
        try {
            read = ready.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LandfallException.failed("The run was stopped.");
        }
        if (read.batch() != null) {
            room.release(weight(read.batch()));
            return read.batch();
        }
        ready.add(read);
        if (read.failure() != null) {
            throw LandfallException.from(read.failure());
        }
        return null;
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            reader.close();
        }
    }
}
