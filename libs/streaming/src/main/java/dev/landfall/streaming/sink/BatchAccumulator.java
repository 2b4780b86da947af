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
 * Gathers the messages of several polls into one batch, and lands it on a thread of its own while the next is read. For
 * the consumer's thread, which must {@link #flush} or {@link #drop} before it uses the sink itself.
 */
final class BatchAccumulator {
    /** Two batches are in memory at a time. */
    private static final long BATCH_BYTES = 32L << 20;

    private static final int BYTES_AROUND_A_MESSAGE = 200;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    /** Where each partition would have to be read again: by its name in the ledger, and as Kafka commits it; and what is left. */
    record Reach(Map<String, Long> next, Map<TopicPartition, OffsetAndMetadata> offsets, long lag) {}

    private final StreamSink sink;
    private final Consumer<Reach> landed;
    private final Executor writer = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "landing");
        thread.setDaemon(true);
        return thread;
    });
    private List<StreamRecord> gathered = new ArrayList<>();
    private long bytes;
    private long since;
    private @Nullable Reach reach;
    private @Nullable CompletableFuture<Reach> underWay;

    /** Tells of each batch that has landed, on the consumer's thread. */
    BatchAccumulator(StreamSink sink, Consumer<Reach> landed) {
        this.sink = sink;
        this.landed = landed;
    }

    void add(StreamRecord delivery) {
        gathered.add(delivery);
        bytes += BYTES_AROUND_A_MESSAGE;
        if (delivery instanceof StreamRecord.Rows message) {
            RowBatch rows = message.changeBatch().rows();
            bytes += rows.retainedBytes();
            for (Reject reject : rows.rejects()) {
                bytes += reject.size();
            }
        } else if (delivery instanceof StreamRecord.Unreadable message) {
            bytes += message.reject().size();
        }
    }

    /** Ends a poll, and starts the batch on its way if it is full or has waited long enough. */
    void reached(Reach now) {
        if (reach == null) {
            since = System.nanoTime();
        }
        reach = now;
        if (bytes >= BATCH_BYTES || System.nanoTime() - since >= LONGEST_WAIT.toNanos()) {
            start();
        }
    }

    /** Returns once everything has landed. */
    void flush() {
        start();
        await();
    }

    /** Forgets what has not landed, which will be read again. */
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
        Reach end = reach;
        if (end != null) {
            clear();
            underWay = CompletableFuture.supplyAsync(
                    () -> {
                        sink.land(batch, end.next());
                        sink.pulse(null, end.lag());
                        return end;
                    },
                    writer);
        }
    }

    private void await() {
        CompletableFuture<Reach> batch = underWay;
        if (batch != null) {
            underWay = null;
            try {
                landed.accept(batch.join());
            } catch (CompletionException e) {
                throw e.getCause() instanceof LandfallException known ? known : e;
            }
        }
    }

    private void clear() {
        gathered = new ArrayList<>();
        bytes = 0;
        reach = null;
    }
}
