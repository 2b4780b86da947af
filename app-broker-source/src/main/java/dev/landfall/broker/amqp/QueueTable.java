package dev.landfall.broker.amqp;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.engine.feed.MessageRows;
import dev.landfall.engine.feed.Outlet;
import dev.landfall.engine.options.Options;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The table of one or more queues. */
final class QueueTable {
    /** @param batch that which was committed last */
    private record Checkpoint(
            String batch, Set<String> queues, @Nullable String shape) {}

    private final String name;
    private final Outlet outlet;
    private final MessageRows rows;
    private final Set<String> queues;
    private String committed;

    QueueTable(SourceName table, String origin, Options options, Outlet outlet) {
        this.name = name(table);
        this.outlet = outlet;
        Checkpoint last = stored(table, outlet);
        this.queues = new TreeSet<>(last.queues());
        this.rows = new MessageRows(options, table, origin, Received.COLUMNS, last.shape());
        this.committed = last.batch();
    }

    private static String name(SourceName table) {
        return "table " + table.table().name();
    }

    private static Checkpoint stored(SourceName table, Outlet outlet) {
        return outlet.checkpoint(name(table))
                .map(json -> JsonMapper.shared().readValue(json, Checkpoint.class))
                .orElse(new Checkpoint("", Set.of(), null));
    }

    /** The queues that have been committed to a table. */
    static Set<String> queuesOf(SourceName table, Outlet outlet) {
        return stored(table, outlet).queues();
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
                rows.send(outlet);
            }
        }
        rows.send(outlet);
        outlet.commit(name, JsonMapper.shared().writeValueAsString(new Checkpoint(batch, queues, rows.state())));
        committed = batch;
    }
}
