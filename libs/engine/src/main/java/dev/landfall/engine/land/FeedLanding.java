package dev.landfall.engine.land;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.ledger.TableMark;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.message.Heading;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.plan.Jobs;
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
 * Lands a feed's commits, each with its checkpoint in one transaction. Thread-safe. A commit that is one
 * load of one table goes straight there. Any other is parked whole, and then drained table by table. A method that
 * throws has let go of the target, and the next one connects again, unless there is a {@link #refusal}.
 */
public final class FeedLanding implements AutoCloseable {
    /** A feed is a stream of one partition, whose offsets count its commits. */
    static final String PARTITION = "feed";

    private static final String COMMITS = "commits";

    /** How long one search for incomplete tables may hold the rows up. */
    private static final Duration SEARCH_TURN = Duration.ofMillis(100);

    /** Fair, or a feed that commits without pause would keep {@code status} from hearing of it. */
    private final Lock lock = new ReentrantLock(true);

    private final Landing landing;
    private final Set<Long> ownRuns = new HashSet<>();
    private final Queue<Map.Entry<TablePath, SourceName>> unexamined = new ArrayDeque<>();
    private @Nullable Berth claimed;
    private long next;
    private final AtomicLong commits = new AtomicLong();
    private volatile @Nullable Long runId;
    private volatile @Nullable LandfallException refusal;

    public FeedLanding(Options options, String job, LandingListener listener) {
        this.landing = new Landing(options, job, true, listener);
    }

    /** Why the job must end: it runs elsewhere, its options do not fit a table, or it has too many rejects. */
    public @Nullable LandfallException refusal() {
        return refusal;
    }

    public @Nullable Long runId() {
        return runId;
    }

    /** How many this process has made. Asking never waits for the target. */
    public long commits() {
        return commits.get();
    }

    public Optional<String> checkpoint(String name) {
        AtomicReference<Optional<String>> found = new AtomicReference<>(Optional.empty());
        connected(berth -> found.set(berth.inbox().checkpoint(name)));
        return requireNonNull(found.get());
    }

    /** Whether nothing is parked for a table, and no row of it has been rejected since it was last replaced. */
    public boolean hasLandedAll(SourceName source) {
        AtomicBoolean all = new AtomicBoolean();
        connected(berth -> all.set(landing.lane(Lane.of(source)).isClear()
                && berth.rejectedSinceWhole(berth.target(source)).equals(OptionalLong.of(0))));
        return all.get();
    }

    /** See {@link Outlet#findIncomplete}. */
    public List<SourceName> findIncomplete(Set<SourceName> tables) {
        List<SourceName> incomplete = new ArrayList<>();
        connected(berth -> {
            if (unexamined.isEmpty()) {
                berth.monitoring().owners().forEach((table, job) -> {
                    if (Jobs.stream(job).equals(Optional.of(berth.stream()))) {
                        unexamined.add(Map.entry(table, job.source()));
                    }
                });
            }
            List<TablePath> addedBack = berth.monitoring().marks().stream()
                    .filter(mark -> mark.kind() == TableMark.Kind.COLUMNS_DROPPED)
                    .map(TableMark::target)
                    .toList();
            long end = System.nanoTime() + SEARCH_TURN.toNanos();
            while (!unexamined.isEmpty() && System.nanoTime() - end < 0) {
                Map.Entry<TablePath, SourceName> table = unexamined.remove();
                if (tables.contains(table.getValue())
                        && !landing.lane(Lane.of(table.getValue())).hasWholeTable(berth)
                        && (addedBack.contains(table.getKey()) || new RowWatch(berth, table.getKey()).isIncomplete())) {
                    incomplete.add(table.getValue());
                }
            }
        });
        return incomplete;
    }

    /** Tells {@code status} why the feed moves no rows, or with null that it does again. An outage of the target is left for others to find. */
    public void setTrouble(@Nullable String why) {
        lock.lock();
        try {
            landing.setTrouble(why);
        } catch (LandfallException e) {
            // It is told with the first heartbeat on the next connection.
        } finally {
            lock.unlock();
        }
    }

    public void commit(Uncommitted sent, Receipt.@Nullable Checkpoint checkpoint) {
        connected(berth -> {
            Receipt receipt = new Receipt(
                    berth.stream(),
                    COMMITS,
                    List.of(new Receipt.Span(PARTITION, next, next + 1)),
                    List.of(),
                    checkpoint);
            if (!(sent.isOneLoad() && load(berth, sent, receipt))) {
                park(berth, sent, receipt);
            }
            next++;
            commits.incrementAndGet();
        });
        drain();
    }

    private boolean load(Berth berth, Uncommitted sent, Receipt receipt) {
        Heading heading = sent.tables().iterator().next();
        return landing.lane(Lane.of(heading.source())).loadIfClear(berth, heading, receipt, sent.rows());
    }

    private void park(Berth berth, Uncommitted sent, Receipt receipt) {
        Map<SourceName, TablePath> targets = new HashMap<>();
        for (Heading heading : sent.tables()) {
            // The source is told of what is parked, so rows that the right command would send elsewhere must not be.
            Lane lane = landing.lane(Lane.of(heading.source()));
            lane.checkUsage(berth, heading);
            stopAt(lane.misuse());
            targets.put(heading.source(), berth.target(heading.source()));
        }
        Map<String, List<String>> parked = new HashMap<>();
        berth.inbox()
                .park(
                        receipt,
                        parking -> sent.parcels((source, parcel) -> {
                            parking.park(Lane.of(source), requireNonNull(targets.get(source)), parcel);
                            parked.computeIfAbsent(Lane.of(source), lane -> new ArrayList<>())
                                    .add(parcel.piece());
                        }));
        parked.forEach((lane, pieces) -> landing.lane(lane).addParked(pieces));
    }

    /** Lands some of what is parked. */
    public void drain() {
        connected(berth -> {
            landing.drain();
            landing.lanes().forEach(lane -> stopAt(lane.misuse()));
        });
    }

    /** Tells {@code status} how the feed is doing, and when it last had everything, if it ever has. */
    public void pulse(Duration lag, @Nullable Instant caughtUp, @Nullable Long backlog, @Nullable Long retained) {
        connected(berth -> {
            landing.pulse(lag, backlog, retained);
            if (caughtUp != null) {
                landing.confirm(caughtUp);
            }
        });
    }

    /** Waits for the large tables that are being landed, and tells whether any table would then take parked messages. */
    public boolean awaitDue() {
        lock.lock();
        try {
            landing.awaitBackground();
            return landing.lanes().stream().anyMatch(Lane::isDue);
        } finally {
            lock.unlock();
        }
    }

    private void connected(Consumer<Berth> work) {
        lock.lock();
        try {
            stopAt(refusal);
            landing.connected(berth -> {
                if (!berth.equals(claimed)) {
                    claim(berth);
                }
                work.accept(berth);
            });
        } catch (LandfallException e) {
            stopAt(e.kind() == LandfallException.Kind.REJECT_LIMIT ? e : null);
            throw e;
        } finally {
            lock.unlock();
        }
    }

    private void claim(Berth berth) {
        Set<Long> earlier = Set.copyOf(ownRuns);
        ownRuns.add(berth.run().id());
        runId = berth.run().id();
        try {
            berth.inbox().claim(PARTITION, earlier);
        } catch (LandfallException e) {
            stopAt(e.kind() == LandfallException.Kind.ALREADY_RUNNING ? e : null);
            throw e;
        }
        landing.take(PARTITION);
        next = landing.offsets(PARTITION).getOrDefault(COMMITS, 0L);
        claimed = berth;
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
            landing.close();
        } finally {
            lock.unlock();
        }
    }
}
