package dev.landfall.streaming.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.util.IntervalTimer;
import dev.landfall.engine.follow.OpenTransaction;
import dev.landfall.messages.Heartbeat;
import dev.landfall.streaming.app.Broker;
import dev.landfall.streaming.wire.WireFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The collector of a source app. It sends a change source's rows and its checkpoint in one Kafka transaction, so that a
 * restart resumes exactly after what the sinks can see.
 *
 * <p>It drives the producer itself, because the binder would replace a producer that has been fenced, and so let a
 * stale instance fence its successor.
 */
final class KafkaCollector implements Collector, AutoCloseable {
    private static final String INSTANCE = "instance";
    private static final String PARTITION_OF = "partition of ";
    private static final Map<String, String> FOR_EVER =
            Map.of(TopicConfig.RETENTION_MS_CONFIG, "-1", TopicConfig.RETENTION_BYTES_CONFIG, "-1");

    /** The most that a broker allows by default. */
    private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

    private final Broker broker;
    private final Destination destination;
    private final SourceMeters meters;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Map<String, String> committed = new HashMap<>();
    private final Map<String, @Nullable String> uncommitted = new HashMap<>();
    private final Map<SourceName, RowCounts> sent = new HashMap<>();
    private final IntervalTimer heartbeats = new IntervalTimer(Heartbeat.PERIOD);
    private String scope = "";
    private int partitions = 1;
    private final OpenTransaction open = new OpenTransaction(System::nanoTime);
    private boolean begun;

    KafkaCollector(Broker broker, Destination destination, SourceMeters meters) {
        this.broker = broker;
        this.destination = destination;
        this.meters = meters;
        Map<String, Object> settings = broker.producerSettings();
        settings.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, destination.transactionalId());
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.putIfAbsent(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, (int) TRANSACTION_TIMEOUT.toMillis());
        settings.putIfAbsent(ProducerConfig.BATCH_SIZE_CONFIG, 256 * 1024);
        if (destination.format() == WireFormat.CONNECT_JSON) {
            // Every message repeats its schema, which is nine tenths of it.
            settings.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        }
        this.producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /**
     * Fences any earlier instance, and reads the checkpoints.
     *
     * @param again whether this instance has sent before, in which case it gives way to one that has started since
     */
    synchronized void open(String instance, boolean again) {
        CheckpointTopic checkpoints = new CheckpointTopic(broker, destination.checkpoints());
        checkpoints.create();
        broker.create(destination.topic(), destination.partitions(), FOR_EVER);
        if (destination.format() == WireFormat.CONNECT_JSON) {
            broker.create(destination.rejects(), 1, FOR_EVER);
        }
        if (again && !instance.equals(checkpoints.read().getOrDefault(INSTANCE, instance))) {
            throw new LandfallException(
                    LandfallException.Kind.ALREADY_RUNNING,
                    "Another instance of this source has taken over " + destination.topic() + ". Deploy only one.",
                    null);
        }
        producer.initTransactions();
        put(INSTANCE, instance);
        commit();
        committed.putAll(checkpoints.read());
        TopicDescription topic = broker.describe(destination.topic());
        // What was sent to a topic that has since been deleted is sent again.
        scope = topic.topicId() + " ";
        partitions = topic.partitions().size();
        if (broker.expires(destination.topic())) {
            meters.notice("The topic " + destination.topic()
                    + " deletes old messages, read or not. Set its retention.ms and retention.bytes to -1.");
        }
    }

    @Override
    public synchronized Optional<String> checkpoint(String name) {
        return Chunks.join(committed, scope + name);
    }

    @Override
    public void send(ChangeBatch batch) {
        SourceName table = batch.header().source();
        RowBatch rows = batch.rows();
        locked(() -> {
            if (open.isOverdue()) {
                commit();
            }
            open.add(batch);
            int partition = partition(table);
            int rejected = destination.format().write(batch, new WireFormat.Records() {
                @Override
                public void row(byte @Nullable [] key, byte[] value) {
                    produce(new ProducerRecord<>(destination.topic(), partition, key, value));
                }

                @Override
                public void reject(byte[] key, byte[] value) {
                    produce(new ProducerRecord<>(destination.rejects(), 0, key, value));
                }
            });
            sent.merge(
                    table, RowCounts.of(rows.read(), rejected, rows.filtered().total(), 0), RowCounts::plus);
        });
    }

    /**
     * Sends the sinks a heartbeat, if one is due, which says that tables were up to date at a time. None is sent in
     * Connect's JSON, whose other readers would not know the message.
     *
     * @param tables selects the tables, by their names as {@link SourceName} prints them
     */
    void heartbeat(Instant asOf, Predicate<String> tables) {
        locked(() -> {
            if (destination.format() != WireFormat.LANDFALL || !heartbeats.isDue()) {
                return;
            }
            String start = scope + PARTITION_OF;
            Map<Integer, Set<Long>> marks = new HashMap<>();
            committed.forEach((name, partition) -> {
                if (name.startsWith(start) && tables.test(name.substring(start.length()))) {
                    marks.computeIfAbsent(Integer.valueOf(partition), none -> new HashSet<>())
                            .add(Heartbeat.mark(name.substring(start.length())));
                }
            });
            if (!marks.isEmpty()) {
                // Rows that await their checkpoint must not be committed without it.
                boolean alone = !begun;
                marks.forEach((partition, some) -> produce(
                        new ProducerRecord<>(destination.topic(), partition, null, new Heartbeat(asOf, some).bytes())));
                if (alone) {
                    commit();
                }
                heartbeats.done();
            }
        });
    }

    /**
     * Returns a table's partition. Tables take the partitions in turn, and each keeps its partition even when more are
     * added, so that its messages stay in order.
     */
    private int partition(SourceName table) {
        String name = scope + PARTITION_OF + table;
        String given = committed.getOrDefault(name, uncommitted.get(name));
        if (given == null) {
            given = Long.toString(Stream.concat(committed.keySet().stream(), uncommitted.keySet().stream())
                            .filter(key -> key.startsWith(scope + PARTITION_OF))
                            .count()
                    % partitions);
            put(name, given);
        }
        return Integer.parseInt(given);
    }

    @Override
    public void commit(String name, String checkpoint) {
        locked(() -> {
            Chunks.changes(committed, scope + name, checkpoint).forEach(this::put);
            commit();
        });
    }

    @Override
    public void abort() {
        locked(() -> {
            if (begun) {
                producer.abortTransaction();
                forget();
            }
        });
    }

    private void put(String key, @Nullable String value) {
        produce(new ProducerRecord<>(
                destination.checkpoints(), 0, key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8)));
        uncommitted.put(key, value);
    }

    /** A record that fails makes the commit fail. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void produce(ProducerRecord<byte[], byte[]> record) {
        if (!begun) {
            producer.beginTransaction();
            begun = true;
        }
        producer.send(record);
    }

    private void commit() {
        producer.commitTransaction();
        uncommitted.forEach((key, value) -> committed.compute(key, (same, old) -> value));
        sent.forEach(meters::committed);
        forget();
    }

    private void forget() {
        uncommitted.clear();
        sent.clear();
        open.end();
        begun = false;
    }

    private synchronized void locked(Runnable work) {
        try {
            work.run();
        } catch (KafkaException | IllegalStateException e) {
            throw new Lost(e);
        }
    }

    /** Closing aborts an open transaction, which would otherwise hold sinks up until the next start. */
    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        producer.close(Duration.ofSeconds(5));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
