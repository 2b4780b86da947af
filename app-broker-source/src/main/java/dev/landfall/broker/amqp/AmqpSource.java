package dev.landfall.broker.amqp;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.ShutdownSignalException;
import dev.landfall.broker.TopicTables;
import dev.landfall.broker.Topics;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSource;
import dev.landfall.connector.change.Collector;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.util.IntervalTimer;
import dev.landfall.connector.util.Retry;
import dev.landfall.messages.Reconnection;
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
 * Commits what queues deliver, and only then acknowledges it. The consumers and the batch in hand outlast a lost collector,
 * so an outage of the target uses up no queue's limit on deliveries. It repeats nothing either, even if the broker gives
 * up on the consumers: see {@link Acknowledgements}.
 */
final class AmqpSource implements ChangeSource {
    private static final Duration IDLE = Duration.ofMillis(200);
    private static final Retry RETRY = Retry.every(Duration.ofSeconds(2));

    /** A commit that takes this long may have outlasted a timeout of the broker's. */
    private static final Duration STALL = Duration.ofSeconds(2);

    /** So many batches make room for all that a connection's buffers can hold. */
    private static final int CATCH_UP_BATCHES = 2;

    /** One table's share of a batch, in order, and split by whether its messages have been committed before. */
    private record Share(List<Received> messages, List<Received> fresh, List<Received> repeats) {
        Share() {
            this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        }
    }

    private final AmqpServer server;
    private final Topics queues;
    private final Options options;
    private final Reconnection reconnection = new Reconnection(RETRY);
    private final IntervalTimer counts = new IntervalTimer(Duration.ofSeconds(3));
    private final Map<SourceName, Share> inHand = new LinkedHashMap<>();
    private final Acknowledgements acknowledgements = new Acknowledgements();
    private boolean restored;
    private long takenAt;
    private int batchesBeforeAcknowledging;
    private String batch = "";
    private @Nullable Consumers consumers;

    private long undelivered;

    private AmqpSource(AmqpServer server, Topics queues, Options options) {
        this.server = server;
        this.queues = queues;
        this.options = options;
    }

    static ChangeSource of(Endpoint endpoint, Options options) {
        return new AmqpSource(
                new AmqpServer(endpoint, options), Topics.of(options, "amqp", "queue", Received.COLUMNS), options);
    }

    @Override
    public boolean finish() {
        reconnection.finish();
        return true;
    }

    @Override
    public void run(Collector collector, Listener listener) throws InterruptedException {
        TopicTables names = new TopicTables(queues, table -> QueueTable.queuesOf(table, collector));
        Map<SourceName, QueueTable> tables = new HashMap<>();
        queues.names()
                .forEach(queue -> tables.computeIfAbsent(
                        names.of(queue), name -> new QueueTable(name, server.origin(), options, collector)));
        if (!restored) {
            tables.values().forEach(table -> table.unacknowledged().forEach(acknowledgements::expect));
            restored = true;
        }
        while (consumers != null || !reconnection.isFinishing()) {
            try {
                step(consumers == null ? connect(listener) : consumers, names, tables, listener);
            } catch (IOException | ShutdownSignalException e) {
                disconnect();
                reconnection.failed(server.failure(e), listener);
                if (!reconnection.pause()) {
                    break;
                }
            }
        }
        tables.values().forEach(table -> table.commitExpected(acknowledgements));
    }

    private Consumers connect(Listener listener) throws IOException {
        Consumers opened = new Consumers();
        consumers = opened;
        opened.open(server, queues.names());
        if (!reconnection.hasBegun()) {
            listener.notice("Reading " + String.join(", ", queues.names()) + ".");
        }
        reconnection.begin();
        listener.problem(null);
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
                Share share = inHand.computeIfAbsent(names.of(message.queue()), table -> new Share());
                share.messages().add(message);
                (acknowledgements.takeRepeat(message) ? share.repeats() : share.fresh()).add(message);
                from.refuseStream(message);
                message.oversized().ifPresent(listener::notice);
                asOf = message.at();
            }
            takenAt = System.nanoTime();
            batchesBeforeAcknowledging = inHand.isEmpty() ? 0 : Math.max(-1, batchesBeforeAcknowledging - 1);
        }
        boolean idle = inHand.isEmpty();
        commit(from, tables);
        if (idle) {
            acknowledgements.send(from);
        }
        if (idle && last) {
            disconnect();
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
            Share share = requireNonNull(inHand.get(name));
            if (!table.has(batch)) {
                from.checkOpen();
                table.commit(batch, share.fresh());
            }
            inHand.remove(name);
            acknowledgements.addCommitted(share.messages());
            if (mayAcknowledge(from)) {
                acknowledgements.send(from);
            }
        }
    }

    /**
     * After a stall, the broker's notice that it has taken the messages back may lie unread behind its deliveries. An
     * acknowledgement would then seem to have been sent, so it waits until the connections have caught up.
     */
    private boolean mayAcknowledge(Consumers from) {
        if (batchesBeforeAcknowledging < 0 && System.nanoTime() - takenAt > STALL.toNanos() && from.hasWaited()) {
            batchesBeforeAcknowledging = CATCH_UP_BATCHES;
        }
        return batchesBeforeAcknowledging <= 0;
    }

    @Override
    public void close() {
        try {
            if (consumers != null) {
                consumers.stopListening();
                acknowledgements.send(consumers);
            }
        } catch (IOException | ShutdownSignalException e) {
            // The broker has taken these messages back, and delivers them at the next start.
        }
        disconnect();
    }

    private void disconnect() {
        inHand.values().forEach(share -> acknowledgements.addCommitted(share.repeats()));
        inHand.clear();
        acknowledgements.expectAgain();
        batchesBeforeAcknowledging = 0;
        if (consumers != null) {
            consumers.close();
            consumers = null;
        }
    }
}
