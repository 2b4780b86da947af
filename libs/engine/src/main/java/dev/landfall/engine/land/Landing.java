package dev.landfall.engine.land;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Flow;
import dev.landfall.core.ledger.Inbox;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.target.TargetConnector;
import dev.landfall.engine.feed.Cadence;
import dev.landfall.engine.message.Heartbeat;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.MappingOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.run.Channels;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lands a stream's messages once each, for one thread. The caller {@link #take}s a partition, reads it from the offset
 * that this gives, and hands over batch after batch; and calls {@link #drain} now and then. A table that cannot take its
 * rows has them parked, so a method that throws means that the target is out of reach or that another instance has
 * taken over. Every partition is then let go, and the caller takes them again after a pause.
 */
public final class Landing implements AutoCloseable {
    private static final String UNREADABLE_LANE = "unreadable";

    private final Options options;
    private final String stream;
    private final boolean createsTables;
    private final Pulse listener;
    private final Endpoint endpoint;
    private final Map<String, Map<String, Long>> partitions = new HashMap<>();
    private final Map<String, Lane> lanes = new HashMap<>();
    private final Cadence confirmations = new Cadence(Duration.ofSeconds(15));
    private final Cadence heartbeats = new Cadence(Flow.BEAT);
    private @Nullable Berth berth;
    private @Nullable String trouble;
    private volatile long parked;

    /**
     * Connects only when first used.
     *
     * @param stream the name under which positions are kept; instances that share it share the work
     * @param createsTables false to write only into tables that exist, as they are
     */
    public Landing(Options options, String stream, boolean createsTables, LandingListener listener) {
        this.options = options;
        this.stream = stream;
        this.createsTables = createsTables;
        this.listener = new Pulse(listener);
        this.endpoint = EndpointOptions.TARGET.resolve(options);
        Connector.find(TargetConnector.class, endpoint);
        MappingOptions.formats(options);
    }

    /** Returns the offset to read from, or nothing if the partition is new to the ledger. */
    public Optional<Long> take(String partition) {
        connected(open -> {
            partitions.put(partition, new HashMap<>(open.inbox().take(partition)));
            countParked(open);
        });
        return Optional.ofNullable(offsets(partition).get(Inbox.ALL_LANES));
    }

    /** Gives a partition the parked messages of earlier ones that no longer exist, such as a deleted topic's. */
    public void inherit(String partition, Predicate<String> gone) {
        connected(open -> {
            open.inbox().inherit(partition, gone);
            countParked(open);
        });
    }

    /** Goes back to an offset, for a partition that has lost its latest messages. The caller must take it again. */
    public void rewind(String partition, long next) {
        connected(open -> open.inbox().rewind(partition, next));
    }

    /** Says that all tables were up to date at a time, so that idle ones do not look stale. It may be called at any rate. */
    void confirm(Instant asOf) {
        if (!partitions.isEmpty() && confirmations.isDue()) {
            confirmations.done();
            connected(open -> open.inbox().confirm(table -> Optional.of(asOf)));
        }
    }

    /** Hands a partition over in good order, so that its next reader need not cut this one off. */
    public void leave(String partition) {
        if (partitions.remove(partition) != null) {
            awaitBackground();
            connected(open -> {
                lanes.values().forEach(Lane::cut);
                open.inbox().leave(partition);
                countParked(open);
            });
        }
    }

    /**
     * Lands or parks a batch, apart from the messages that were settled before.
     *
     * @param next for each partition, the offset from which it would have to be read again after this batch
     */
    public void land(List<Delivery> batch, Map<String, Long> next) {
        connected(open -> {
            Map<SourceName, List<Delivery.Rows>> tables = new LinkedHashMap<>();
            List<Delivery.Unreadable> unreadable = new ArrayList<>();
            Map<Long, Instant> alive = new HashMap<>();
            for (Delivery delivery : batch) {
                if (delivery instanceof Delivery.Rows rows) {
                    tables.computeIfAbsent(rows.arrival().heading().source(), source -> new ArrayList<>())
                            .add(rows);
                } else if (delivery instanceof Delivery.Unreadable bad) {
                    unreadable.add(bad);
                } else if (delivery instanceof Delivery.Alive word) {
                    word.heartbeat()
                            .tables()
                            .forEach(table -> alive.put(table, word.heartbeat().asOf()));
                }
            }
            Channels.each(
                    SyncOptions.channels(options),
                    tables.entrySet().stream()
                            .map(table -> Map.entry(lane(Lane.of(table.getKey())), table.getValue()))
                            .toList(),
                    table ->
                            table.getKey().accept(open, unsettled(table.getKey().name(), table.getValue())));
            reject(open, unsettled(UNREADABLE_LANE, unreadable));
            if (!alive.isEmpty()) {
                open.inbox().confirmHeard(table -> Optional.ofNullable(alive.get(Heartbeat.mark(table))));
            }
            next.forEach((partition, offset) -> {
                if (!offset.equals(offsets(partition).put(Inbox.ALL_LANES, offset))) {
                    open.inbox().advance(partition, offset);
                }
            });
        });
        drain();
    }

    private void reject(Berth open, List<Delivery.Unreadable> messages) {
        if (!messages.isEmpty()) {
            List<Reject> rejects =
                    messages.stream().map(Delivery.Unreadable::reject).toList();
            open.reject(open.receipt(UNREADABLE_LANE, messages), rejects);
            listener.landed(Inbox.UNREADABLE, new RowCounts(rejects.size(), 0, rejects.size(), 0, 0));
            listener.notice("%s could not be read; see 'landfall rejects list'. The first: %s"
                    .formatted(
                            SyncReport.counted(rejects.size(), "message"),
                            rejects.get(0).reason()));
        }
    }

    /** Returns once no large table is being landed. */
    void awaitBackground() {
        lanes.values().forEach(Lane::awaitBackground);
    }

    /** Lands some of the parked messages of the tables that can take them now. A large table is only started on. */
    public void drain() {
        if (berth != null && heartbeats.isDue()) {
            beat();
        }
        List<Lane> due = lanes.values().stream().filter(Lane::isDue).toList();
        if (!due.isEmpty()) {
            connected(open ->
                    Channels.each(SyncOptions.channels(options), due, lane -> lane.drain(open, partitions.keySet())));
        }
        parked = lanes.values().stream().mapToLong(Lane::parked).sum();
    }

    /** Tells {@code status} why the source sends nothing, or with null that it does again. It may be called at any rate. */
    void setTrouble(@Nullable String why) {
        if (!Objects.equals(why, trouble)) {
            trouble = why;
            if (berth != null) {
                beat();
            }
        }
    }

    private void beat() {
        connected(open -> open.beat(options.has(SyncOptions.MAX_REJECTS), trouble));
        heartbeats.done();
    }

    /** Tells {@code status} how the stream is doing. It may be called at any rate. */
    public void pulse(@Nullable Duration lag, @Nullable Long backlog) {
        pulse(lag, backlog, null);
    }

    void pulse(@Nullable Duration lag, @Nullable Long backlog, @Nullable Long retained) {
        if (!partitions.isEmpty() && listener.isDue()) {
            connected(open -> open.inTurn(inbox -> inbox.beat(listener.takeRates(), lag, backlog, retained)));
        }
    }

    /** How many messages wait in the ledger. Any thread may ask. */
    public long parked() {
        return parked;
    }

    private <D extends Delivery> List<D> unsettled(String lane, List<D> messages) {
        return messages.stream()
                .filter(message ->
                        message.offset() >= offsets(message.partition()).getOrDefault(lane, 0L))
                .toList();
    }

    Map<String, Long> offsets(String partition) {
        return requireNonNull(partitions.get(partition), partition);
    }

    Collection<Lane> lanes() {
        return lanes.values();
    }

    Lane lane(String name) {
        return lanes.computeIfAbsent(name, unused -> new Lane(name, options, listener));
    }

    private void countParked(Berth open) {
        lanes.values().forEach(Lane::forgetParked);
        for (String partition : partitions.keySet()) {
            open.inbox()
                    .parkedLanes(partition)
                    .forEach((name, count) -> lane(name).addParked(count));
        }
    }

    void connected(Consumer<Berth> work) {
        try {
            if (berth == null) {
                berth = Berth.open(options, endpoint, stream, createsTables);
            }
            work.accept(berth);
        } catch (RuntimeException e) {
            cut();
            throw LandfallException.from(e);
        }
    }

    /** Lets go of every partition without a word to the target. */
    public void cut() {
        partitions.clear();
        if (berth != null) {
            berth.close();
            berth = null;
        }
        lanes.values().forEach(Lane::cut);
    }

    @Override
    public void close() {
        try {
            if (berth != null) {
                awaitBackground();
                berth.run().finish(true);
            }
        } catch (LandfallException e) {
            listener.notice("The end of the run could not be recorded. " + e.getMessage());
        } finally {
            cut();
        }
    }
}
