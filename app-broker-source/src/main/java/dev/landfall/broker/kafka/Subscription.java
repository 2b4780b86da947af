package dev.landfall.broker.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.broker.TopicTables;
import dev.landfall.broker.Topics;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Keeps a consumer on every partition of a job's topics, and lets it pass over nothing unless it is told to. */
final class Subscription {
    /** The checkpoint that holds the {@code --start-from} which has been obeyed. */
    private static final String STARTED_FROM = "start-from";

    private final Cluster cluster;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Topics topics;
    private final TopicTables names;
    private final Options options;
    private final Collector collector;
    private final ChangeSource.Listener listener;
    private final String origin;
    private final Gaps gaps;
    private final Map<SourceName, TopicTable> tables = new LinkedHashMap<>();
    private Set<String> reading = Set.of();

    Subscription(
            Cluster cluster,
            KafkaConsumer<byte[], byte[]> consumer,
            Topics topics,
            Options options,
            Collector collector,
            ChangeSource.Listener listener) {
        this.cluster = cluster;
        this.consumer = consumer;
        this.topics = topics;
        this.names = new TopicTables(topics, table -> TopicTable.topicsOf(table, collector));
        this.options = options;
        this.collector = collector;
        this.listener = listener;
        this.gaps = new Gaps(consumer, options.isOn(MessageOptions.ACCEPT_GAP), listener);
        this.origin = "Kafka cluster " + cluster.id();
    }

    /**
     * @param again whether this process has read before, so that a missing topic is not the user's mistake
     */
    void start(Committer committer, boolean again) {
        Map<String, TopicDescription> found = cluster.find(topics.names());
        if (!again) {
            missing(found).ifPresent(name -> {
                throw LandfallException.usage("Kafka has no topic " + name + "."
                        + Spelling.suggestion(name, List.copyOf(cluster.topicNames())));
            });
        }
        String typed = options.get(CursorOptions.START_FROM).orElse("");
        boolean news = !typed.equals(collector.checkpoint(STARTED_FROM).orElse(""));
        follow(found, news && !typed.isEmpty() ? new StartFrom(typed) : null);
        List<Committer.Commit> commits = new ArrayList<>(takeCommits());
        if (news) {
            commits.add(new Committer.Commit(STARTED_FROM, List.of(), typed));
        }
        committer.submit(commits, null);
        if (found.isEmpty()) {
            listener.notice("No topic matches " + String.join(", ", topics.names()) + " yet.");
        }
    }

    /** Takes up new topics and partitions. */
    void look() {
        follow(cluster.find(topics.names()), null);
    }

    private Optional<String> missing(Map<String, TopicDescription> found) {
        return topics.names().stream()
                .filter(name -> !Glob.hasWildcard(name) && !found.containsKey(name))
                .findFirst();
    }

    private void follow(Map<String, TopicDescription> found, @Nullable StartFrom start) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        boolean moved = false;
        for (TopicDescription topic : found.values()) {
            List<TopicPartition> partitions = topic.partitions().stream()
                    .map(info -> new TopicPartition(topic.name(), info.partition()))
                    .toList();
            String id = topic.topicId().toString();
            TopicPosition known = table(topic.name()).position(topic.name());
            boolean replaced = known != null && !known.id().equals(id);
            if (replaced && start == null) {
                gaps.replaced(topic.name());
            }
            if (known == null || replaced || start != null) {
                table(topic.name()).begin(topic.name(), id);
                offsets.putAll(requireNonNullElse(start, StartFrom.EARLIEST).offsets(consumer, partitions));
                moved = true;
            } else {
                // A partition that has been added began at 0, so a later start of it is a gap.
                partitions.forEach(
                        partition -> offsets.put(partition, known.offsets().getOrDefault(partition.partition(), 0L)));
            }
        }
        if (moved || !offsets.keySet().equals(consumer.assignment())) {
            consumer.assign(offsets.keySet());
            offsets.forEach(this::seek);
        }
        List<String> added =
                found.keySet().stream().filter(name -> !reading.contains(name)).toList();
        if (!added.isEmpty()) {
            listener.notice(
                    "Reading " + (added.size() > 5 ? added.size() + " topics" : String.join(", ", added)) + ".");
        }
        reading = found.keySet();
        listener.problem(missing(found)
                .map(name -> "Kafka no longer has the topic " + name + ".")
                .orElse(null));
    }

    private void seek(TopicPartition partition, long offset) {
        consumer.seek(partition, offset);
        table(partition.topic()).reach(partition, offset);
    }

    private TopicTable table(String topic) {
        return tables.computeIfAbsent(
                names.of(topic), name -> new TopicTable(name, origin, options, collector, listener));
    }

    /** Reads some records, and returns whether there were any. */
    boolean poll(Duration timeout, Committer committer) throws InterruptedException {
        if (reading.isEmpty()) {
            Thread.sleep(timeout.toMillis());
            return false;
        }
        ConsumerRecords<byte[], byte[]> records;
        try {
            records = consumer.poll(timeout);
        } catch (OffsetOutOfRangeException e) {
            committer.submit(takeCommits(), null);

            passOver(e);
            return false;
        }
        records.partitions()
                .forEach(partition -> table(partition.topic())
                        .add(partition, records.records(partition), () -> committer.submit(takeCommits(), null)));
        // These are past transactions' markers, so that their expiry is not taken for a gap.
        records.nextOffsets()
                .forEach((partition, next) -> table(partition.topic()).reach(partition, next.offset()));
        return !records.isEmpty();
    }

    private String topicId(TopicPartition partition) {
        return requireNonNull(table(partition.topic()).position(partition.topic()))
                .id();
    }

    private void passOver(OffsetOutOfRangeException gap) {
        Map<TopicPartition, String> ids =
                gap.partitions().stream().collect(Collectors.toMap(partition -> partition, this::topicId));
        // A topic may have been made anew.
        look();
        gap.offsetOutOfRangePartitions().forEach((partition, offset) -> {
            if (consumer.assignment().contains(partition) && topicId(partition).equals(ids.get(partition))) {
                seek(partition, gaps.passOver(gap, partition, offset));
            }
        });
    }

    /** The offsets that are left to read; empty until the brokers have said. */
    OptionalLong lag() {
        long sum = 0;
        for (TopicPartition partition : consumer.assignment()) {
            OptionalLong lag = consumer.currentLag(partition);
            if (lag.isEmpty()) {
                return lag;
            }
            sum += Math.max(0, lag.getAsLong());
        }
        return OptionalLong.of(sum);
    }

    long heldBytes() {
        return tables.values().stream().mapToLong(TopicTable::heldBytes).sum();
    }

    /** What has been read since the last call. */
    List<Committer.Commit> takeCommits() {

        return tables.values().stream()
                .flatMap(table -> table.takeCommit().stream())
                .toList();
    }
}
