package dev.landfall.streaming.sink;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.engine.sink.StreamRecord;
import dev.landfall.engine.sink.StreamSink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the messages of several polls into one batch, and writes the batch to the {@link StreamSink} on its own
 * thread while the next batch is read. Only the consumer's thread may call it, and that thread must {@link #flush} or
 * {@link #drop} before it uses the sink itself.
 */
final class BatchAccumulator {
    /** Two batches are in memory at a time. */
    private static final long BATCH_BYTES = 32L << 20;

    private static final int BYTES_AROUND_A_MESSAGE = 200;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    /**
     * How far the consumer has read.
     *
     * @param next the offset from which each partition would have to be read again, by the partition's name in the
     *     ledger
     * @param offsets the same offsets, as Kafka commits them
     * @param lag the number of messages that are still to be read
     */
    record ReadPosition(Map<String, Long> next, Map<TopicPartition, OffsetAndMetadata> offsets, long lag) {}

    private final StreamSink sink;
    private final Consumer<ReadPosition> onCommitted;
    private final Executor writer = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "landing");
        thread.setDaemon(true);
        return thread;
    });
    private List<StreamRecord> gathered = new ArrayList<>();
    private long bytes;
    private long since;
    private @Nullable ReadPosition position;
    private @Nullable CompletableFuture<ReadPosition> underWay;

    /**
     * @param onCommitted is called on the consumer's thread for each batch that has been committed
     */
    BatchAccumulator(StreamSink sink, Consumer<ReadPosition> onCommitted) {
        this.sink = sink;
        this.onCommitted = onCommitted;
    }

    void add(StreamRecord record) {
        gathered.add(record);
        bytes += BYTES_AROUND_A_MESSAGE;
        if (record instanceof StreamRecord.Rows message) {
            RowBatch rows = message.changeBatch().rows();
            bytes += rows.retainedBytes();
            for (Reject reject : rows.rejects()) {
                bytes += reject.size();
            }
        } else if (record instanceof StreamRecord.Unreadable message) {
            bytes += message.reject().size();
        }
    }

    /** Ends a poll, and starts writing the batch if it is full or has waited long enough. */
    void reached(ReadPosition now) {
        if (position == null) {
            since = System.nanoTime();
        }
        position = now;
        if (bytes >= BATCH_BYTES || System.nanoTime() - since >= LONGEST_WAIT.toNanos()) {
            start();
        }
    }

    /** Returns once every message has been committed. */
    void flush() {
        start();
        await();
    }

    /** Forgets the messages that have not been committed. They will be read again. */
    void drop() {
        if (underWay != null) {
            underWay.handle((done, failure) -> done).join();
            underWay = null;
        }
        clear();
    }

    private void start() {
        await();
        List<StreamRecord> batch = gathered;
        ReadPosition end = position;
        if (end != null) {
            clear();
            underWay = CompletableFuture.supplyAsync(
                    () -> {
                        sink.write(batch, end.next());
                        sink.recordHeartbeat(null, end.lag());
                        return end;
                    },
                    writer);
        }
    }

    private void await() {
        CompletableFuture<ReadPosition> batch = underWay;
        if (batch != null) {
            underWay = null;
            try {
                onCommitted.accept(batch.join());
            } catch (CompletionException e) {
                throw e.getCause() instanceof LandfallException known ? known : e;
            }
        }
    }

    private void clear() {
        gathered = new ArrayList<>();
        bytes = 0;
        position = null;
    }
}
