package dev.landfall.engine.sink;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.util.Channels;
import dev.landfall.connector.util.IntervalTimer;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.ledger.StreamRate;
import dev.landfall.messages.Heartbeat;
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
 * Loads each of a stream's messages exactly once. One thread uses it. The caller {@linkplain #take takes} a partition,
 * reads it from the offset that is returned, and passes each batch to {@link #write}. It also calls {@link #drain} now
 * and then.
 *
 * <p>If a table cannot take its rows, they are parked in the ledger. So a method throws only if the target is out of
 * reach, or if another instance has taken over. All partitions are then released, and the caller takes them again after
 * a pause.
 */
public final class StreamSink implements AutoCloseable {
    private static final String UNREADABLE_KEY = "unreadable";
    private static final Duration LAST_LANDING = Duration.ofSeconds(5);

    private final Options options;
    private final String stream;
    private final boolean createsTables;
    private final RateMeter listener;

    private final Map<String, Map<String, Long>> partitions = new HashMap<>();
    private final Map<String, TableSink> tableSinks = new HashMap<>();
    private final IntervalTimer confirmations = new IntervalTimer(Duration.ofSeconds(15));
    private final IntervalTimer heartbeats = new IntervalTimer(StreamRate.HEARTBEAT_INTERVAL);
    private @Nullable SinkSession session;
    private @Nullable String problem;
    private volatile long parked;

    /**
     * Connects only when first used.
     *
     * @param stream the name under which positions are kept; instances that share it share the work
     * @param createsTables false to write only into tables that exist, as they are
     */
    public StreamSink(Options options, String stream, boolean createsTables, SinkListener listener) {
        this.options = options;
        this.stream = stream;
        this.createsTables = createsTables;
        this.listener = new RateMeter(listener);
        ManagedTarget.connector(options);
        MappingOptions.formats(options);
    }

    /**
     * Takes over a partition. Returns the offset to read from, or nothing if the ledger does not know the partition.
     */
    public Optional<Long> take(String partition) {
        connected(open -> {
            partitions.put(partition, new HashMap<>(open.take(partition)));
            countParked(open);
        });
        return Optional.ofNullable(offsets(partition).get(OffsetStore.ALL_TABLES));
    }

    /** Gives a partition the parked messages of partitions that no longer exist, such as those of a deleted topic. */
    public void inherit(String partition, Predicate<String> gone) {
        connected(open -> {
            open.offsetStore().inherit(partition, gone);
            countParked(open);
        });
    }

    /**
     * Moves back the offset of a partition that has lost its latest messages. The caller must then take the partition
     * again.
     */
    public void rewind(String partition, long next) {
        connected(open -> open.offsetStore().rewind(partition, next));
    }

    /**
     * Records that all tables were up to date at a time, so that idle tables do not look stale. Frequent calls are
     * ignored.
     */
    void confirm(Instant asOf) {
        if (!partitions.isEmpty() && confirmations.isDue()) {
            confirmations.done();
            connected(open -> open.offsetStore().confirm(table -> Optional.of(asOf)));
        }
    }

    /** Releases a partition, so that its next reader does not have to disconnect this instance. */
    public void leave(String partition) {
        if (partitions.containsKey(partition)) {
            landGathered();
            partitions.remove(partition);
            awaitBackground();
            connected(open -> {
                tableSinks.values().forEach(TableSink::disconnect);
                open.offsetStore().leave(partition);
                countParked(open);
            });
        }
    }

    /** Whatever is left after a while stays parked for the partitions' next reader. */
    private void landGathered() {
        if (session != null && session.target().rolling().isPresent()) {
            tableSinks.values().forEach(TableSink::stopGathering);
            long end = System.nanoTime() + LAST_LANDING.toNanos();
            do {
                drain();
                awaitBackground();
            } while (tableSinks.values().stream().anyMatch(TableSink::isDue) && System.nanoTime() - end < 0);
        }
    }

    /**
     * Loads or parks a batch, and skips the messages that have been loaded or parked before.
     *
     * @param next for each partition, the offset from which it would have to be read again after this batch
     */
    public void write(List<StreamRecord> batch, Map<String, Long> next) {
        connected(open -> {
            Map<SourceName, List<StreamRecord.Rows>> tables = new LinkedHashMap<>();
            List<StreamRecord.Unreadable> unreadable = new ArrayList<>();
            Map<Long, Instant> alive = new HashMap<>();
            for (StreamRecord record : batch) {
                if (record instanceof StreamRecord.Rows rows) {
                    tables.computeIfAbsent(rows.changeBatch().header().source(), source -> new ArrayList<>())
                            .add(rows);
                } else if (record instanceof StreamRecord.Unreadable bad) {
                    unreadable.add(bad);
                } else if (record instanceof StreamRecord.Alive word) {
                    word.heartbeat()
                            .tables()
                            .forEach(table -> alive.put(table, word.heartbeat().asOf()));
                }
            }
            Channels.each(
                    SyncOptions.channels(options),
                    tables.entrySet().stream()
                            .map(table -> Map.entry(tableSink(TableSink.of(table.getKey())), table.getValue()))
                            .toList(),
                    table ->
                            table.getKey().accept(open, unsettled(table.getKey().name(), table.getValue())));
            reject(open, unsettled(UNREADABLE_KEY, unreadable));
            if (!alive.isEmpty()) {
                open.offsetStore().confirmHeard(table -> Optional.ofNullable(alive.get(Heartbeat.mark(table))));
            }
            next.forEach((partition, offset) -> {
                if (!offset.equals(offsets(partition).put(OffsetStore.ALL_TABLES, offset))) {
                    open.offsetStore().advance(partition, offset);
                }
            });
        });
        drain();
    }

    private void reject(SinkSession open, List<StreamRecord.Unreadable> messages) {
        if (!messages.isEmpty()) {
            List<Reject> rejects =
                    messages.stream().map(StreamRecord.Unreadable::reject).toList();
            open.reject(open.offsets(UNREADABLE_KEY, messages), rejects);
            listener.committed(TablePath.UNREADABLE, new RowCounts(rejects.size(), 0, rejects.size(), 0, 0));
            listener.notice("%s could not be read; see 'landfall rejects list'. The first: %s"
                    .formatted(
                            Plurals.counted(rejects.size(), "message"),
                            rejects.get(0).reason()));
        }
    }

    /** Waits until no large table is being loaded in the background. */
    void awaitBackground() {
        tableSinks.values().forEach(TableSink::awaitBackground);
    }

    /** Loads some parked messages for each table that can take them now. The load of a large table is only started. */
    public void drain() {
        if (session != null && heartbeats.isDue()) {
            heartbeat();
        }
        List<TableSink> due =
                tableSinks.values().stream().filter(TableSink::isDue).toList();
        if (!due.isEmpty()) {
            connected(open -> Channels.each(
                    SyncOptions.channels(options), due, tableSink -> tableSink.drain(open, partitions.keySet())));
        }
        parked = tableSinks.values().stream().mapToLong(TableSink::delayed).sum();
    }

    /** Tells {@code status} why the source sends nothing. Null means that it sends again. Only a change is recorded. */
    void setProblem(@Nullable String why) {
        if (!Objects.equals(why, problem)) {
            problem = why;
            if (session != null) {
                heartbeat();
            }
        }
    }

    private void heartbeat() {
        connected(open -> open.heartbeat(options.has(RunOptions.MAX_REJECTS), problem));
        heartbeats.done();
    }

    /** Tells {@code status} the stream's rates, lag and backlog. Frequent calls are ignored. */
    public void recordHeartbeat(@Nullable Duration lag, @Nullable Long backlog) {
        recordHeartbeat(lag, backlog, null);
    }

    void recordHeartbeat(@Nullable Duration lag, @Nullable Long backlog, @Nullable Long retained) {
        if (!partitions.isEmpty() && listener.isDue()) {
            connected(open -> open.withLockSession(
                    offsetStore -> offsetStore.heartbeat(listener.takeRates(), lag, backlog, retained)));
        }
    }

    /** How many messages wait in the ledger, apart from those that are being gathered. Any thread may ask. */
    public long parked() {
        return parked;
    }

    private <D extends StreamRecord> List<D> unsettled(String tableSink, List<D> messages) {
        return messages.stream()
                .filter(message ->
                        message.offset() >= offsets(message.partition()).getOrDefault(tableSink, 0L))
                .toList();
    }

    Map<String, Long> offsets(String partition) {
        return requireNonNull(partitions.get(partition), partition);
    }

    Collection<TableSink> tableSinks() {
        return tableSinks.values();
    }

    TableSink tableSink(String name) {
        return tableSinks.computeIfAbsent(name, unused -> new TableSink(name, options, listener));
    }

    private void countParked(SinkSession open) {
        tableSinks.values().forEach(TableSink::forgetParked);
        for (String partition : partitions.keySet()) {
            open.offsetStore()
                    .parkedTables(partition)
                    .forEach((name, count) -> tableSink(name).foundParked(open, count));
        }
    }

    void connected(Consumer<SinkSession> work) {
        try {
            if (session == null) {
                session = SinkSession.open(options, stream, createsTables);
            }
            work.accept(session);
        } catch (RuntimeException e) {
            disconnect();
            throw LandfallException.from(e);
        }
    }

    /** Closes the connections and forgets every partition, without telling the target. */
    public void disconnect() {
        partitions.clear();
        if (session != null) {
            session.close();
            session = null;
        }
        tableSinks.values().forEach(TableSink::disconnect);
    }

    @Override
    public void close() {
        try {
            if (session != null) {
                awaitBackground();
                session.run().finish(true);
            }
        } catch (LandfallException e) {
            listener.notice("The end of the run could not be recorded. " + e.getMessage());
        } finally {
            disconnect();
        }
    }
}
