package dev.landfall.broker.amqp;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.ShutdownSignalException;
import dev.landfall.broker.TopicTables;
import dev.landfall.broker.Topics;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.engine.feed.Cadence;
import dev.landfall.engine.feed.Feed;
import dev.landfall.engine.feed.Outlet;
import dev.landfall.engine.feed.Reconnection;
import dev.landfall.engine.options.Options;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Commits what queues deliver, and only then acknowledges it. The consumers and the batch in hand outlast a lost outlet,
 * so an outage of the target repeats nothing and uses up no queue's limit on deliveries.
 */
final class AmqpFeed implements Feed {
    private static final Duration IDLE = Duration.ofMillis(200);
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final AmqpServer server;
    private final Topics queues;
    private final Options options;
    private final Reconnection reconnection = new Reconnection();
    private final Cadence counts = new Cadence(Duration.ofSeconds(3));
    private final Map<SourceName, List<Received>> inHand = new LinkedHashMap<>();
    private String batch = "";
    private @Nullable Consumers consumers;

    private long undelivered;

    private AmqpFeed(AmqpServer server, Topics queues, Options options) {
        this.server = server;
        this.queues = queues;
        this.options = options;
    }

    static Feed of(Endpoint endpoint, Options options) {
        return new AmqpFeed(
                new AmqpServer(endpoint, options), Topics.of(options, "amqp", "queue", Received.COLUMNS), options);
    }

    @Override
    public boolean finish() {
        reconnection.finish();
        return true;
    }

    @Override
    public void run(Outlet outlet, Listener listener) throws InterruptedException {
        TopicTables names = new TopicTables(queues, table -> QueueTable.queuesOf(table, outlet));
        Map<SourceName, QueueTable> tables = new HashMap<>();
        queues.names()
                .forEach(queue -> tables.computeIfAbsent(
                        names.of(queue), name -> new QueueTable(name, server.origin(), options, outlet)));
        while (consumers != null || !reconnection.isFinishing()) {
            try {
                step(consumers == null ? connect(listener) : consumers, names, tables, listener);
            } catch (IOException | ShutdownSignalException e) {
                close();
                reconnection.failed(server.failure(e), listener);
                if (!reconnection.pause(RETRY)) {
                    return;
                }
            }
        }
    }

    private Consumers connect(Listener listener) throws IOException {
        Consumers opened = new Consumers();
        consumers = opened;
        opened.open(server, queues.names());
        if (!reconnection.hasBegun()) {
            listener.notice("Reading " + String.join(", ", queues.names()) + ".");
        }
        reconnection.begin();
        listener.trouble(null);
        return opened;
    }

    private void step(Consumers from, TopicTables names, Map<SourceName, QueueTable> tables, Listener listener)
            throws IOException, InterruptedException {
        boolean last = reconnection.isFinishing();
        if (last) {
            from.stopListening();
        }
        Instant asOf = Instant.now();
        if (inHand.isEmpty()) {
            batch = UUID.randomUUID().toString();
            for (Received message : from.take(last ? Duration.ZERO : IDLE)) {
                inHand.computeIfAbsent(names.of(message.queue()), table -> new ArrayList<>())
                        .add(message);
                from.refuseStream(message);
                message.oversized().ifPresent(listener::notice);
                asOf = message.at();
            }
        }
        boolean idle = inHand.isEmpty();
        commit(from, tables);
        if (idle && last) {
            close();
            return;
        }
        from.checkConsuming();
        if (counts.isDue()) {
            counts.done();
            undelivered = from.undelivered();
            listener.backlog(undelivered + from.untaken());
        }
        if (idle || undelivered == 0) {
            listener.caughtUp(asOf);
        }
    }

    private void commit(Consumers from, Map<SourceName, QueueTable> tables) throws IOException {
        for (SourceName name : List.copyOf(inHand.keySet())) {
            QueueTable table = requireNonNull(tables.get(name));
            List<Received> messages = requireNonNull(inHand.get(name));
            if (!table.has(batch)) {
                // What cannot be acknowledged will come again, and would land twice.
                from.checkOpen();
                table.commit(batch, messages);
            }
            inHand.remove(name);
            from.acknowledge(messages);
        }
    }

    @Override
    public void close() {
        inHand.clear();
        if (consumers != null) {
            consumers.close();
            consumers = null;
        }
    }
}
