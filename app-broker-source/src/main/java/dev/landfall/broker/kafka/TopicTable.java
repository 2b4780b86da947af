package dev.landfall.broker.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.util.IntervalTimer;
import dev.landfall.formats.connect.ConnectDecoder;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.messages.ChangeBatchFormat;
import dev.landfall.messages.MessageRows;
import dev.landfall.messages.OversizedBody;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The topics that share a table and a checkpoint, and their rows since its last commit. */
final class TopicTable {
    /** What a record takes besides its bytes. */
    private static final int OVERHEAD = 96;

    /** Once a large sample has given the types, parsed messages are packed before they outlive a garbage collection. */
    private static final int PACKED_BYTES = 384 << 10;

    /** A short message makes a long row in a wide table, or many rows. */
    private static final long MOST_ROW_BYTES = 48 << 20;

    /** @param shape what has been inferred of the plain messages */
    private record Checkpoint(
            Map<String, TopicPosition> topics, @Nullable String shape) {}

    private final String name;
    private final ChangeSource.Listener listener;
    private final Map<String, TopicPosition> topics;
    private final MessageRows plain;
    private final ConnectRows connect = new ConnectRows(this::hold);
    private final RecordMetadata labels = new RecordMetadata();
    private final boolean declared;
    private final boolean utf8;
    private final int limit;
    private List<ChangeBatch> held = new ArrayList<>();
    private long heldBytes;
    private long rowBytes;
    private long packedAt;
    private boolean typed;
    private boolean moved;
    private long skipped;
    private final IntervalTimer notices = new IntervalTimer(Duration.ofMinutes(1));

    TopicTable(SourceName table, String origin, Options options, Collector collector, ChangeSource.Listener listener) {
        this.name = name(table);
        this.listener = listener;
        Checkpoint last = stored(table, collector);
        this.topics = new TreeMap<>(last.topics());
        this.plain = new MessageRows(options, table, origin, RecordMetadata.COLUMNS, last.shape());
        this.limit = OversizedBody.limit(options);
        this.declared = MessageRows.isDeclared(options);
        this.utf8 = options.value(FormatOptions.ENCODING).equals(UTF_8);
    }

    private static String name(SourceName table) {
        return "table " + table.table().name();
    }

    private static Checkpoint stored(SourceName table, Collector collector) {
        return collector
                .checkpoint(name(table))
                .map(json -> JsonMapper.shared().readValue(json, Checkpoint.class))
                .orElse(new Checkpoint(Map.of(), null));
    }

    /** The topics that have been committed to a table. */
    static Set<String> topicsOf(SourceName table, Collector collector) {
        return stored(table, collector).topics().keySet();
    }

    @Nullable
    TopicPosition position(String topic) {
        return topics.get(topic);
    }

    void begin(String topic, String id) {
        TopicPosition before = topics.get(topic);
        topics.put(
                topic,
                new TopicPosition(
                        id, new TreeMap<>(), before != null && before.id().equals(id) ? before.payload() : null));
    }

    void reach(TopicPartition partition, long next) {
        moved |= !Objects.equals(
                next, requireNonNull(topics.get(partition.topic())).offsets().put(partition.partition(), next));
    }

    /**
     * Takes some records of one partition.
     *
     * @param overfull takes a commit at once, when the rows outgrow their messages
     */
    void add(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records, Runnable overfull) {
        String receivedAt = MessageRows.time(Instant.now());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            heldBytes += OVERHEAD + record.serializedKeySize() + record.serializedValueSize();
            for (Header header : record.headers()) {
                heldBytes += OVERHEAD + (header.value() == null ? 0 : header.value().length);
            }
            if (record.value() != null && record.value().length > limit) {
                setAside(record, receivedAt);
            } else {
                add(record, receivedAt);
            }
            if (rowBytes >= MOST_ROW_BYTES) {
                reach(partition, record.offset() + 1);
                overfull.run();
            }
        }
        reach(partition, records.get(records.size() - 1).offset() + 1);
    }

    private void add(ConsumerRecord<byte[], byte[]> record, String receivedAt) {
        Payload payload = declared ? Payload.PLAIN : payload(record);
        if (record.value() == null && record.key() == null) {
            skipped++;
        } else if (payload == Payload.PLAIN) {
            addPlain(record, labels.of(record, receivedAt));
        } else if (payload == null && record.value() != null) {
            connect.reject(record, record.value(), "it is not JSON. For other text, give " + FormatOptions.FORMAT);
        } else {
            skipped += connect.add(record, labels.of(record, receivedAt)) ? 0 : 1;
        }
    }

    /** Parsing a message takes many times its size, and so does a reject that has its bytes. */
    private void setAside(ConsumerRecord<byte[], byte[]> record, String receivedAt) {
        String why;
        try (OversizedBody body = new OversizedBody()) {
            body.add(record.value());
            why = body.keep();
        } catch (IOException e) {
            // Like any other of these, it has the change source try again from its last commit.
            throw new KafkaException(e);
        }
        listener.notice(why);
        if (declared || requireNonNull(topics.get(record.topic())).payload() == Payload.PLAIN) {
            plain.reject(new byte[0], labels.of(record, receivedAt), why);
        } else {
            connect.reject(record, new byte[0], why);
        }
    }

    /** A topic that starts with what Landfall cannot read would be all rejects, so that ends the job. */
    private @Nullable Payload payload(ConsumerRecord<byte[], byte[]> record) {
        TopicPosition topic = requireNonNull(topics.get(record.topic()));
        byte[] value = record.value();
        if (topic.payload() != null || value == null) {
            return topic.payload();
        }
        Optional<String> refusal = ChangeBatchFormat.marks(value)
                ? Optional.of("it is one of Landfall's own. Read the topic with the sink ods-model-sync")
                : ConnectDecoder.binary(value);
        if (refusal.isPresent()) {
            throw LandfallException.usage(
                    "The topic %s cannot be read, by its message at offset %s: %s. If only a few are such, %s json makes them rejects."
                            .formatted(record.topic(), record.offset(), refusal.get(), FormatOptions.FORMAT));
        }
        Payload found = Payload.of(value);
        topics.put(record.topic(), topic.holding(found));
        return found;
    }

    private void addPlain(ConsumerRecord<byte[], byte[]> record, List<@Nullable String> origin) {
        byte[] value = record.value();
        Optional<String> binary = value != null && utf8 ? ConnectDecoder.binary(value) : Optional.empty();
        if (value == null) {
            plain.reject(
                    new byte[0],
                    origin,
                    "The message has a key and a null value, which deletes; only Connect's JSON says which row.");
        } else if (binary.isPresent()) {
            plain.reject(value, origin, "The message cannot be read: " + binary.get() + ".");
        } else {
            plain.add(value, origin);
        }
        if (plain.isFull() || (typed && heldBytes - packedAt >= PACKED_BYTES)) {
            plain.drain(this::hold);
            packedAt = heldBytes;
            typed = true;
        }
    }

    private void hold(ChangeBatch changeBatch) {
        held.add(changeBatch);
        rowBytes += changeBatch.rows().retainedBytes();
    }

    long heldBytes() {
        return heldBytes;
    }

    /** Nothing if no topic has moved. */
    Optional<Committer.Commit> takeCommit() {
        if (skipped > 0 && notices.isDue()) {
            listener.notice("Skipped %s of %s with no row in them: null values, heartbeats and the like."
                    .formatted(Plurals.counted(skipped, "message"), String.join(", ", topics.keySet())));
            skipped = 0;
            notices.done();
        }
        if (!moved) {
            return Optional.empty();
        }
        plain.drain(this::hold);
        connect.flush();
        Committer.Commit commit = new Committer.Commit(
                name, held, JsonMapper.shared().writeValueAsString(new Checkpoint(topics, plain.state())));
        held = new ArrayList<>();
        heldBytes = 0;
        rowBytes = 0;
        packedAt = 0;
        moved = false;
        return Optional.of(commit);
    }
}
