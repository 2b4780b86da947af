package dev.landfall.engine.sink;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.TableMark;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Loads the commits of a change source, each in one transaction with its checkpoint. Thread-safe.
 *
 * <p>A commit that is a single load of one table goes straight to that table. Any other commit is parked whole, and is
 * then drained table by table. After a method has thrown, the next call connects again, unless there is a {@link
 * #refusal}.
 */
public final class CheckpointedSink implements AutoCloseable {
    /** A change source is a stream of one partition, whose offsets count its commits. */
    static final String PARTITION = "feed";

    private static final String COMMITS = "commits";

    /** How long one search for incomplete tables may delay the rows. */
    private static final Duration LONGEST_SEARCH = Duration.ofMillis(100);

    /**
     * The lock is fair, so that a change source that commits without pause cannot block the heartbeats for {@code
     * status}.
     */
    private final Lock lock = new ReentrantLock(true);

    private final StreamSink sink;
    private final Set<Long> ownRuns = new HashSet<>();
    private final Queue<Map.Entry<TablePath, SourceName>> unexamined = new ArrayDeque<>();
    private @Nullable SinkSession claimed;
    private long next;
    private final AtomicLong commits = new AtomicLong();
    private volatile @Nullable Long runId;
    private volatile @Nullable LandfallException refusal;

    public CheckpointedSink(Options options, String job, SinkListener listener) {
        this.sink = new StreamSink(options, job, true, listener);
    }

    /**
     * Why the job must end, if it must: it is running elsewhere, its options do not fit a table, or it has too many
     * rejects.
     */
    public @Nullable LandfallException refusal() {
        return refusal;
    }

    public @Nullable Long runId() {
        return runId;
    }

    /** How many commits this process has made. This never waits for the target. */
    public long commits() {
        return commits.get();
    }

    public Optional<String> checkpoint(String name) {
        AtomicReference<Optional<String>> found = new AtomicReference<>(Optional.empty());
        connected(session -> found.set(session.offsetStore().checkpoint(name)));
        return requireNonNull(found.get());
    }

    /** Whether nothing is parked for a table, and no row of it has been rejected since it was last replaced. A log has no earlier row for a change to complete. */
    public boolean hasCommittedAll(SourceName source) {
        AtomicBoolean all = new AtomicBoolean();
        connected(session -> all.set(!session.planner().appendsOnly()
                && sink.tableSink(TableSink.of(source)).isCaughtUp()
                && session.rejectedSinceWhole(session.target(source)).equals(OptionalLong.of(0))));
        return all.get();
    }

    /**
     * Returns those of the tables that someone has emptied, or dropped a column of, in the target. Each call examines
     * only a few.
     */
    public List<SourceName> findIncomplete(Set<SourceName> tables) {
        List<SourceName> incomplete = new ArrayList<>();
        connected(session -> {
            if (unexamined.isEmpty()) {
                session.monitoring().owners().forEach((table, job) -> {
                    if (Jobs.stream(job).equals(Optional.of(session.stream()))) {
                        unexamined.add(Map.entry(table, job.source()));
                    }
                });
            }
            List<TablePath> addedBack = session.monitoring().marks().stream()
                    .filter(mark -> mark.kind() == TableMark.Kind.COLUMNS_DROPPED)
                    .map(TableMark::target)
                    .toList();
            long end = System.nanoTime() + LONGEST_SEARCH.toNanos();
            while (!unexamined.isEmpty() && System.nanoTime() - end < 0) {
                Map.Entry<TablePath, SourceName> table = unexamined.remove();
                if (tables.contains(table.getValue())
                        && !sink.tableSink(TableSink.of(table.getValue())).hasWholeTable(session)
                        && (addedBack.contains(table.getKey())
                                || new RowCountMonitor(session, table.getKey()).isIncomplete())) {
                    incomplete.add(table.getValue());
                }
            }
        });
        return incomplete;
    }

    /**
     * Tells {@code status} why the change source moves no rows. Null means that it moves them again. This never throws.
     */
    public void setProblem(@Nullable String why) {
        lock.lock();
        try {
            sink.setProblem(why);
        } catch (LandfallException e) {
            // The reason is recorded with the first heartbeat on the next connection.
        } finally {
            lock.unlock();
        }
    }

    public void commit(TransactionBuffer sent, Offsets.@Nullable Checkpoint checkpoint) {
        connected(session -> {
            Offsets offsets = new Offsets(
                    session.stream(),
                    COMMITS,
                    List.of(new Offsets.Span(PARTITION, next, next + 1)),
                    List.of(),
                    checkpoint);
            if (!(sent.isOneLoad() && load(session, sent, offsets))) {
                park(session, sent, offsets);
            }
            next++;
            commits.incrementAndGet();
        });
        drain();
    }

    private boolean load(SinkSession session, TransactionBuffer sent, Offsets offsets) {
        BatchHeader header = sent.tables().iterator().next();
        return sink.tableSink(TableSink.of(header.source())).loadIfCaughtUp(session, header, offsets, sent.messages());
    }

    private void park(SinkSession session, TransactionBuffer sent, Offsets offsets) {
        Map<SourceName, TablePath> targets = new HashMap<>();
        for (BatchHeader header : sent.tables()) {
            // Parked rows are acknowledged to the source. So rows are not parked if the options are wrong, since
            // corrected options might send them elsewhere.
            TableSink tableSink = sink.tableSink(TableSink.of(header.source()));
            tableSink.checkUsage(session, header);
            stopAt(tableSink.misuse());
            targets.put(header.source(), tableSink.prepareToPark(session, header.source()));
        }

        session.offsetStore()
                .park(
                        offsets,
                        parking -> sent.pendingMessages((source, pendingMessage) -> sink.tableSink(TableSink.of(source))
                                .park(
                                        parking,
                                        sent.header(source),
                                        requireNonNull(targets.get(source)),
                                        pendingMessage)));
    }

    /** Loads some of the parked messages. */
    public void drain() {
        connected(session -> {
            sink.drain();
            sink.tableSinks().forEach(tableSink -> stopAt(tableSink.misuse()));
        });
    }

    /** Tells {@code status} the change source's lag and backlog, and when it was last caught up, if it ever was. */
    public void recordHeartbeat(
            Duration lag, @Nullable Instant caughtUp, @Nullable Long backlog, @Nullable Long retained) {
        connected(session -> {
            sink.recordHeartbeat(lag, backlog, retained);
            if (caughtUp != null) {
                sink.confirm(caughtUp);
            }
        });
    }

    /** Makes all gathered messages due, for a job that is stopping. */
    public void stopGathering() {
        lock.lock();
        try {
            sink.tableSinks().forEach(TableSink::stopGathering);
        } finally {
            lock.unlock();
        }
    }

    /** Waits for the background loads, and returns whether any table could then take parked messages. */
    public boolean awaitDue() {
        lock.lock();
        try {
            sink.awaitBackground();
            return sink.tableSinks().stream().anyMatch(TableSink::isDue);
        } finally {
            lock.unlock();
        }
    }

    private void connected(Consumer<SinkSession> work) {
        lock.lock();
        try {
            stopAt(refusal);
            sink.connected(session -> {
                if (!session.equals(claimed)) {
                    claim(session);
                }
                work.accept(session);
            });
        } catch (LandfallException e) {
            stopAt(e.kind() == LandfallException.Kind.REJECT_LIMIT ? e : null);
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private void claim(SinkSession session) {
        Set<Long> earlier = Set.copyOf(ownRuns);
        ownRuns.add(session.run().id());
        runId = session.run().id();
        try {
            session.offsetStore().claim(PARTITION, earlier);
        } catch (LandfallException e) {
            stopAt(e.kind() == LandfallException.Kind.ALREADY_RUNNING ? e : null);
            throw e;
        }
        sink.take(PARTITION);
        next = sink.offsets(PARTITION).getOrDefault(COMMITS, 0L);
        claimed = session;
    }

    private void stopAt(@Nullable LandfallException failure) {
        if (failure != null) {
            refusal = failure;
            throw failure;
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            sink.close();
        } finally {
            lock.unlock();
        }
    }
}
