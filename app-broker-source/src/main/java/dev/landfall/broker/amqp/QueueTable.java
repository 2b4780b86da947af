package dev.landfall.broker.amqp;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.messages.MessageRows;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The table of one or more queues. */
final class QueueTable {
    /**
     * @param batch that which was committed last
     * @param unacknowledged by queue, the digests of the messages that were committed and then taken back by the broker
     */
    private record Checkpoint(
            String batch,
            Set<String> queues,
            @Nullable String shape,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            Map<String, List<Long>> unacknowledged) {}

    private final String name;
    private final Collector collector;
    private final MessageRows rows;
    private final Set<String> queues;
    private final Map<String, List<Long>> unacknowledged;
    private String committed;

    QueueTable(SourceName table, String origin, Options options, Collector collector) {
        this.name = name(table);
        this.collector = collector;
        Checkpoint last = stored(table, collector);
        this.queues = new TreeSet<>(last.queues());
        this.rows = new MessageRows(options, table, origin, Received.COLUMNS, last.shape());
        this.committed = last.batch();
        this.unacknowledged = requireNonNullElse(last.unacknowledged(), Map.of());
    }

    private static String name(SourceName table) {
        return "table " + table.table().name();
    }

    private static Checkpoint stored(SourceName table, Collector collector) {
        return collector
                .checkpoint(name(table))
                .map(json -> JsonMapper.shared().readValue(json, Checkpoint.class))
                .orElse(new Checkpoint("", Set.of(), null, null));
    }

    /** The queues that have been committed to a table. */
    static Set<String> queuesOf(SourceName table, Collector collector) {
        return stored(table, collector).queues();
    }

    /** What the last stop left for {@link Acknowledgements#expect}. */
    Map<String, List<Long>> unacknowledged() {
        return unacknowledged;
    }

    /** Keeps for the next start what is still expected again, if anything is. The next commit forgets it. */
    void commitExpected(Acknowledgements acknowledgements) {
        Map<String, List<Long>> expected = new TreeMap<>();
        queues.forEach(queue -> expected.put(queue, acknowledgements.expected(queue)));
        expected.values().removeIf(List::isEmpty);
        if (!expected.isEmpty()) {
            checkpoint(committed, expected);
        }
    }

    /** A commit whose answer was lost may have taken. */
    boolean has(String batch) {
        return batch.equals(committed);
    }

    void commit(String batch, List<Received> messages) {
        for (Received message : messages) {
            queues.add(message.queue());
            message.oversized()
                    .ifPresentOrElse(
                            why -> rows.reject(new byte[0], message.labels(), why),
                            () -> rows.add(message.delivery().getBody(), message.labels()));
            if (rows.isFull()) {
                rows.send(collector);
            }
        }
        rows.send(collector);
        checkpoint(batch, Map.of());
    }

    private void checkpoint(String batch, Map<String, List<Long>> expected) {
        collector.commit(
                name, JsonMapper.shared().writeValueAsString(new Checkpoint(batch, queues, rows.state(), expected)));
        committed = batch;
    }
}
