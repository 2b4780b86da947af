package dev.landfall.streaming.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.core.error.LandfallException;
import dev.landfall.engine.land.Delivery;
import dev.landfall.engine.land.Landing;
import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.app.Condition;
import dev.landfall.streaming.app.StreamApp;
import dev.landfall.streaming.wire.PartitionReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.WakeupException;
import org.springframework.cloud.stream.binder.kafka.KafkaBindingRebalanceListener;
import org.springframework.context.event.EventListener;
import org.springframework.kafka.event.ConsumerStoppedEvent;
import org.springframework.kafka.event.ListenerContainerIdleEvent;
import org.springframework.kafka.listener.CommonErrorHandler;
import org.springframework.kafka.listener.MessageListenerContainer;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;

/**
 * Keeps the consumer where the ledger says that it is. After any failure it pauses, goes on polling so that it stays in
 * its group, and then seeks to the ledger's offsets; what Kafka has committed serves only to show lag. Everything here
 * runs on the consumer's thread.
 */
final class Intake implements KafkaBindingRebalanceListener {
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final Landing landing;
    private final Broker broker;
    private final Condition flow;
    private final SinkMeters meters;
    private final boolean acceptsGap;
    private final Map<TopicPartition, PartitionReader> readers = new HashMap<>();
    private Map<TopicPartition, OffsetAndMetadata> reported = Map.of();
    private long retryAt = System.nanoTime();
    private boolean failed;

    Intake(Landing landing, Broker broker, Condition flow, SinkMeters meters, boolean acceptsGap) {
        this.landing = landing;
        this.broker = broker;
        this.flow = flow;
        this.meters = meters;
        this.acceptsGap = acceptsGap;
    }

    void take(Message<List<?>> batch) {
        List<?> values = batch.getPayload();
        List<?> topics = header(batch, KafkaHeaders.RECEIVED_TOPIC);
        List<?> partitions = header(batch, KafkaHeaders.RECEIVED_PARTITION);
        List<?> offsets = header(batch, KafkaHeaders.OFFSET);
        List<?> keys = header(batch, KafkaHeaders.RECEIVED_KEY);
        if (values.size() != offsets.size()) {
            throw new IllegalStateException("The binder has left messages out of a batch");
        }
        step((Consumer<?, ?>) requireNonNull(batch.getHeaders().get(KafkaHeaders.CONSUMER)), () -> {
            List<Delivery> deliveries = new ArrayList<>();
            for (int i = 0; i < values.size(); i++) {
                PartitionReader reader = requireNonNull(
                        readers.get(new TopicPartition((String) topics.get(i), (Integer) partitions.get(i))));
                byte[] value = values.get(i) instanceof byte[] bytes ? bytes : null;
                if (!reader.read((Long) offsets.get(i), (byte[]) keys.get(i), value, deliveries::add)) {
                    meters.ignored();
                }
            }
            return deliveries;
        });
    }

    private static List<?> header(Message<?> batch, String name) {
        return (List<?>) requireNonNull(batch.getHeaders().get(name));
    }

    @EventListener
    void onIdle(ListenerContainerIdleEvent idle) {
        step(idle.getConsumer(), List::of);
    }

    private void step(Consumer<?, ?> consumer, Supplier<List<Delivery>> batch) {
        if (failed || System.nanoTime() - retryAt < 0) {
            return;
        }
        guarded(consumer, () -> {
            if (readers.keySet().equals(consumer.assignment())) {
                land(consumer, batch.get());
            } else {
                seek(consumer);
            }
        });
        meters.lag(consumer.assignment().stream()
                .mapToLong(partition -> consumer.currentLag(partition).orElse(0))
                .sum());
    }

    private void land(Consumer<?, ?> consumer, List<Delivery> deliveries) {
        Map<String, Long> next = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> reached = new HashMap<>();
        readers.forEach((partition, reader) -> {
            // The position is past transactions' markers, so that their expiry is not taken for a gap.
            long offset = reader.restartAt(consumer.position(partition));
            next.put(reader.name(), offset);
            reached.put(partition, new OffsetAndMetadata(offset));
        });
        landing.land(deliveries, next);
        flow.well();
        if (!reached.equals(reported)) {
            consumer.commitAsync(reached, (offsets, failure) -> {});
            reported = reached;
        }
    }

    private void seek(Consumer<?, ?> consumer) {
        Set<TopicPartition> partitions = consumer.assignment();
        // The binder does not tell of partitions that were lost rather than revoked.
        leave(readers.keySet().stream()
                .filter(partition -> !partitions.contains(partition))
                .toList());
        Map<String, String> ids = new HashMap<>();
        for (TopicPartition partition : partitions) {
            // A topic that is deleted and made again has another id, and its offsets are not the old one's.
            String name = partition + " "
                    + ids.computeIfAbsent(
                            partition.topic(),
                            topic -> broker.describe(topic).topicId().toString());
            landing.take(name)
                    .ifPresentOrElse(
                            offset -> consumer.seek(partition, offset),
                            () -> consumer.seekToBeginning(List.of(partition)));
            readers.put(partition, new PartitionReader(partition.topic(), partition.partition(), name));
        }
        consumer.resume(partitions);
    }

    private void guarded(Consumer<?, ?> consumer, Runnable work) {
        try {
            work.run();
        } catch (LandfallException | RetriableException | WakeupException e) {
            landing.cut();
            readers.clear();
            consumer.pause(consumer.assignment());
            retryAt = System.nanoTime() + RETRY.toNanos();
            if (!(e instanceof WakeupException)) {
                flow.troubled(String.valueOf(e.getMessage()));
            }
        } catch (RuntimeException e) {
            stop(LandfallException.from(e));
        }
    }

    @Override
    public void onPartitionsAssigned(
            String binding, Consumer<?, ?> consumer, Collection<TopicPartition> partitions, boolean initial) {
        if (!partitions.isEmpty()) {
            // Until the ledger has been asked, so that the consumer has some position and fetches nothing.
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
        partitions.stream()
                .map(readers::remove)
                .filter(Objects::nonNull)
                .forEach(reader -> landing.leave(reader.name()));
    }

    @EventListener
    void onStopped(ConsumerStoppedEvent stopped) {
        landing.close();
        if (stopped.getReason() != ConsumerStoppedEvent.Reason.NORMAL) {
            stop(LandfallException.failed(
                    "Kafka's consumer has stopped: " + stopped.getReason() + ". The log has the cause."));
        }
    }

    private void stop(LandfallException failure) {
        failed = true;
        StreamApp.fail(failure);
    }

    CommonErrorHandler errorHandler() {
        return new CommonErrorHandler() {
            @Override
            public void handleBatch(
                    Exception failure,
                    ConsumerRecords<?, ?> records,
                    Consumer<?, ?> consumer,
                    MessageListenerContainer container,
                    Runnable again) {
                stop(LandfallException.from(failure));
            }

            @Override
            public void handleOtherException(
                    Exception failure, Consumer<?, ?> consumer, MessageListenerContainer container, boolean batches) {
                if (failure instanceof OffsetOutOfRangeException gap) {
                    onGap(consumer, gap);
                } else if (!(failure instanceof RetriableException)) {
                    stop(LandfallException.from(failure));
                }
            }
        };
    }

    private void onGap(Consumer<?, ?> consumer, OffsetOutOfRangeException gap) {
        String lost = gap.offsetOutOfRangePartitions().entrySet().stream()
                .map(at -> at.getKey() + " no longer has offset " + at.getValue())
                .collect(joining(", ", "Messages that had not landed are gone: ", "."));
        if (acceptsGap) {
            meters.notice(lost + " Going on from the oldest that is left.");
            consumer.seekToBeginning(gap.partitions());
        } else {
            consumer.pause(consumer.assignment());
            stop(LandfallException.failed(lost + " Start once with " + SinkOptions.ACCEPT_GAP
                    + ", and have the source read those rows again with --start-from."));
        }
    }
}
