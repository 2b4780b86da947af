package dev.landfall.streaming.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.engine.sink.StreamSink;
import dev.landfall.streaming.app.AppHealth;
import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.app.StreamApp;
import dev.landfall.streaming.wire.PartitionReader;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.springframework.cloud.stream.binder.kafka.KafkaBindingRebalanceListener;
import org.springframework.context.event.EventListener;
import org.springframework.kafka.event.ConsumerStoppedEvent;
import org.springframework.kafka.event.ListenerContainerIdleEvent;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;

/**
 * Receives the binder's batches, decodes each record with its partition's {@link PartitionReader}, and passes the
 * messages to the {@link BatchAccumulator}.
 *
 * <p>The ledger decides where the consumer reads; the offsets committed to Kafka only serve to show lag. After any
 * failure the consumer pauses, goes on polling so that it stays in its group, and then seeks to the ledger's offsets.
 * Everything here runs on the consumer's thread.
 */
final class SinkConsumer implements KafkaBindingRebalanceListener {
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final StreamSink sink;
    private final BatchAccumulator accumulator;
    private final Broker broker;
    private final AppHealth health;
    private final SinkMeters meters;
    private final boolean acceptsGap;
    private final Map<TopicPartition, PartitionReader> readers = new HashMap<>();
    private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
    private Map<TopicPartition, OffsetAndMetadata> reported = Map.of();
    private long retryAt = System.nanoTime();
    private boolean failed;

    SinkConsumer(StreamSink sink, Broker broker, AppHealth health, SinkMeters meters, boolean acceptsGap) {
        this.sink = sink;
        this.accumulator = new BatchAccumulator(sink, this::onCommitted);
        this.broker = broker;
        this.health = health;
        this.meters = meters;
        this.acceptsGap = acceptsGap;
    }

    void take(Message<List<?>> batch) {
        List<?> values = batch.getPayload();
        List<?> topics = header(batch, KafkaHeaders.RECEIVED_TOPIC);
        List<?> partitions = header(batch, KafkaHeaders.RECEIVED_PARTITION);
        List<?> offsets = header(batch, KafkaHeaders.OFFSET);
        List<?> keys = header(batch, KafkaHeaders.RECEIVED_KEY);
        List<?> headers = header(batch, KafkaHeaders.BATCH_CONVERTED_HEADERS);
        if (values.size() != offsets.size()) {
            throw new IllegalStateException("The binder has left messages out of a batch");
        }
        step((Consumer<?, ?>) requireNonNull(batch.getHeaders().get(KafkaHeaders.CONSUMER)), () -> {
            for (int i = 0; i < values.size(); i++) {
                PartitionReader reader = requireNonNull(
                        readers.get(new TopicPartition((String) topics.get(i), (Integer) partitions.get(i))));
                byte[] value = values.get(i) instanceof byte[] bytes ? bytes : null;
                Set<?> names = ((Map<?, ?>) headers.get(i)).keySet();
                if (!reader.read((Long) offsets.get(i), (byte[]) keys.get(i), value, names, accumulator::add)) {
                    meters.ignored();
                }
            }
            return true;
        });
    }

    private static List<?> header(Message<?> batch, String name) {
        return (List<?>) requireNonNull(batch.getHeaders().get(name));
    }

    @EventListener
    void onIdle(ListenerContainerIdleEvent idle) {
        step(idle.getConsumer(), () -> false);
    }

    /**
     * @param reading reads the poll's messages, and returns whether there were any
     */
    private void step(Consumer<?, ?> consumer, BooleanSupplier reading) {
        if (failed || System.nanoTime() - retryAt < 0) {
            return;
        }
        guarded(consumer, () -> {
            if (readers.keySet().equals(consumer.assignment())) {
                write(consumer, reading.getAsBoolean());
            } else {
                seek(consumer);
            }
        });
        meters.lag(lag(consumer));
    }

    private static long lag(Consumer<?, ?> consumer) {
        return consumer.assignment().stream()
                .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
                .sum();
    }

    private void write(Consumer<?, ?> consumer, boolean hadMessages) {
        BatchAccumulator.ReadPosition position =
                new BatchAccumulator.ReadPosition(new HashMap<>(), new HashMap<>(), lag(consumer));
        readers.forEach((partition, reader) -> {
            // The position is past transactions' markers, so that their expiry is not taken for a gap.
            long offset = reader.restartAt(consumer.position(partition));
            position.next().put(reader.name(), offset);
            position.offsets().put(partition, new OffsetAndMetadata(offset));
        });
        accumulator.reached(position);
        if (lag(consumer) == 0 || !hadMessages) {
            accumulator.flush();
        }
        if (!committed.equals(reported)) {
            consumer.commitAsync(committed, (offsets, failure) -> {});
            reported = committed;
        }
    }

    private void onCommitted(BatchAccumulator.ReadPosition position) {
        committed = position.offsets();
        health.reportHealthy();
    }

    private void seek(Consumer<?, ?> consumer) {
        Set<TopicPartition> partitions = consumer.assignment();
        // The binder does not tell of partitions that were lost rather than revoked.
        leave(readers.keySet().stream()
                .filter(partition -> !partitions.contains(partition))
                .toList());
        Map<String, TopicDescription> topics = new HashMap<>();
        for (TopicPartition partition : partitions) {
            TopicDescription topic = topics.computeIfAbsent(partition.topic(), broker::describe);
            PartitionName known = new PartitionName(partition, topic.topicId().toString());
            String name = known.toString();
            sink.take(name)
                    .ifPresentOrElse(
                            offset -> consumer.seek(partition, offset),
                            () -> consumer.seekToBeginning(List.of(partition)));
            sink.inherit(name, other -> known.succeeds(other, topic.partitions().size()));
            readers.put(partition, new PartitionReader(partition.topic(), partition.partition(), name));
        }
        consumer.resume(partitions);
    }

    private void guarded(Consumer<?, ?> consumer, Runnable work) {
        try {
            work.run();
        } catch (LandfallException | RetriableException | WakeupException e) {
            accumulator.drop();
            sink.disconnect();
            readers.clear();
            consumer.pause(consumer.assignment());
            retryAt = System.nanoTime() + RETRY.toNanos();
            if (!(e instanceof WakeupException)) {
                health.reportProblem(String.valueOf(e.getMessage()));
            }
        } catch (RuntimeException e) {
            stop(LandfallException.from(e));
        }
    }

    @Override
    public void onPartitionsAssigned(
            String binding, Consumer<?, ?> consumer, Collection<TopicPartition> partitions, boolean initial) {
        if (!partitions.isEmpty()) {
            // The partitions wait at their beginning until the ledger has been read, so that the consumer has a
            // position and fetches nothing.
            consumer.seekToBeginning(partitions);
            consumer.pause(partitions);
            retryAt = System.nanoTime();
            guarded(consumer, () -> seek(consumer));
        }
    }

    @Override
    public void onPartitionsRevokedAfterCommit(
            String binding, Consumer<?, ?> consumer, Collection<TopicPartition> partitions) {
        guarded(consumer, () -> leave(partitions));
    }

    private void leave(Collection<TopicPartition> partitions) {
        accumulator.flush();
        // The partitions' next reader commits for them.
        committed = reported;
        partitions.stream().map(readers::remove).filter(Objects::nonNull).forEach(reader -> sink.leave(reader.name()));
    }

    @EventListener
    void onStopped(ConsumerStoppedEvent stopped) {
        accumulator.drop();
        sink.close();
        if (stopped.getReason() != ConsumerStoppedEvent.Reason.NORMAL) {
            stop(LandfallException.failed(
                    "Kafka's consumer has stopped: " + stopped.getReason() + ". The log has the cause."));
        }
    }

    void stop(LandfallException failure) {
        failed = true;
        StreamApp.fail(failure);
    }

    void onGap(Consumer<?, ?> consumer, Map<TopicPartition, Long> missing) {
        String lost = missing.entrySet().stream()
                .map(at -> at.getKey() + " no longer has offset " + at.getValue())
                .collect(joining(", ", "Messages that may not have landed are gone: ", "."));
        if (!acceptsGap) {
            consumer.pause(consumer.assignment());
            // What was read before the gap is good.
            guarded(consumer, accumulator::flush);
            stop(LandfallException.failed(lost + " Start once with " + MessageOptions.ACCEPT_GAP
                    + ", and have the source read those rows again with --start-from."));
            return;
        }
        guarded(consumer, () -> {
            accumulator.flush();
            Map<TopicPartition, Long> starts = consumer.beginningOffsets(missing.keySet());
            Map<TopicPartition, Long> ends = consumer.endOffsets(missing.keySet());
            missing.forEach((partition, offset) -> {
                long start = requireNonNull(starts.get(partition));
                String name = requireNonNull(readers.get(partition)).name();
                if (offset < start) {
                    meters.notice(lost + " Going on from the oldest that is left.");
                    sink.write(List.of(), Map.of(name, start));
                } else {
                    // The messages before the end have been committed, and must not be written twice.
                    meters.notice(lost + " Going on from the partition's end.");
                    sink.rewind(name, Math.min(offset, requireNonNull(ends.get(partition))));
                }
            });
            seek(consumer);
        });
    }
}
