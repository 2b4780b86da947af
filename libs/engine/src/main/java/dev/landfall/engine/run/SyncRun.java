package dev.landfall.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.util.Channels;
import dev.landfall.connector.util.RateLimit;
import dev.landfall.connector.util.Retry;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.plan.Workload;
import dev.landfall.engine.report.GoneTable;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.engine.throttle.Throttle;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Run;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a sync. A runner calls {@link #plan}, copies the {@link #splits}, and calls {@link #publish}. It repeats
 * these steps for as long as {@link #awaitRetry} returns true.
 *
 * <p>A retry works like a resumption after a crash: it makes new connections, and a new plan from the ledger. A table's
 * failure is kept with that table, and does not stop the other tables.
 */
public final class SyncRun implements AutoCloseable {

    /** The failure of a run that its user has stopped. */
    public static final String STOPPED = "The run was stopped. What it had copied is kept for a restart.";

    private final Consumer<String> notices;
    private final RunConnections connections;
    private final Throttle throttle;
    private final long started = System.nanoTime();
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Map<TablePath, PollMemory> polls = new HashMap<>();
    private final StatusRecorder statusRecorder;
    private final Retry.Attempts attempts;
    private Options options;
    private @Nullable Set<TablePath> surveyed;
    private volatile List<GoneTable> gone = List.of();
    private volatile List<TableRun> tables = List.of();
    private volatile @Nullable LandfallException failure;
    private volatile @Nullable LandfallException stopReason;
    private volatile Runnable beforeStop = () -> {};
    private @Nullable TablePlanner planner;
    private Concurrency concurrency = new Concurrency(1, 1);
    private boolean firstPoll = true;

    /**
     * Checks the options, and connects to nothing yet.
     *
     * @param notices is told of each wait when it begins, and of options that look like mistakes
     */
    public SyncRun(Options typed, Consumer<String> notices) {
        this.options = Sources.settle(typed);
        this.notices = notices;
        this.attempts = SyncOptions.retry(options).start();
        this.connections = new RunConnections(options);
        this.statusRecorder = new StatusRecorder(options);
        this.throttle = new Throttle(RateLimit.of(options));
        options.get(RunOptions.TIMEOUT)
                .ifPresent(limit -> CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(() -> stop("The run took longer than " + RunOptions.TIMEOUT + " "
                                + options.typed(RunOptions.TIMEOUT).get(0) + ".")));
    }

    public int channels() {
        return SyncOptions.channels(options);
    }

    public Options options() {
        return options;
    }

    /** The run's id in the ledger, which is known once the run has been planned. */
    public long id() {
        return requireNonNull(connections.runId());
    }

    /** The target's ledger. Call this only while the run {@link #isPlanned}. */
    public Ledger ledger() {
        return connections.opened().target().ledger();
    }

    /** Whether the latest planning was completed, and the run has not been stopped since. */
    public boolean isPlanned() {
        return planner != null && !isStopped();
    }

    public void tell(String notice) {
        notices.accept(notice);
    }

    /** Fails every table that still has splits to copy. */
    public void failCopies(LandfallException cause) {
        tables.stream()
                .filter(table -> table.progress().phase() != TableProgress.Phase.STAGED)
                .forEach(table -> table.state().fail(cause));
    }

    /** Connects, locks the tables, and begins a load for each table that still needs one. */
    public void plan() {
        boolean fresh = tables.isEmpty();
        List<TableRun> due = interrupted();
        planner = null;
        try {
            SourceAndTarget opened = connections.opened();
            opened.source().reportWaitsTo(notices);
            // Files and replies are parsed in this process, so more threads than channels would only compete for
            // cores.
            concurrency = Sources.can(options, Feature.OWN_POSITION)
                    ? new Concurrency(channels(), channels())
                    : Concurrency.forDatabase(options, connections.hasDisconnected());
            if (fresh) {
                due = assign(opened);
            } else {
                opened.target()
                        .claim(
                                connections.run(),
                                due.stream().map(TableRun::target).toList(),
                                Map.of());
            }
            Run run = connections.run();
            TablePlanner planning =
                    new TablePlanner(options, opened.source(), opened.target(), fresh ? due.size() : tables.size());
            // No split may be opened until every cursor's position has been found.
            Channels.each(concurrency.of(due.size()), due, table -> table.plan(planning, opened.target(), run));
            if (fresh && firstPoll) {
                planning.unusedRules().check().forEach(notices);
            }
            if (fresh) {
                tables = due;
            }
            checkNotStopped();
            Channels.each(channels(), due, table -> table.stage(opened.target(), run));
            planner = planning;
        } catch (RuntimeException e) {
            LandfallException error = requireNonNullElse(stopReason, LandfallException.from(e));
            if (tables.isEmpty()) {
                fail(error);
            }
            due.forEach(table -> table.failUnplanned(error));
        }
    }

    private List<TableRun> interrupted() {
        return tables.stream().filter(table -> table.state().isInterrupted()).toList();
    }

    /** Locks the tables. If another run holds one, this run goes on under the target's spare names, where it has any. */
    private Workload claim(ManagedTarget target, Workload wanted) {
        Run run = connections.run();
        Workload workload = wanted;
        for (int number = 2; ; number++) {
            try {
                target.claim(run, workload.targets(), workload.chosenNames());
                return workload;
            } catch (LandfallException e) {
                if (e.kind() != LandfallException.Kind.ALREADY_RUNNING
                        || wanted.assignments().isEmpty()) {
                    throw e;
                }
                workload = wanted.withSpareNames(target, number).orElseThrow(() -> e);
            }
        }
    }

    private List<TableRun> assign(SourceAndTarget opened) {
        Workload workload;
        try {
            workload = Workload.of(options, opened.source(), opened.target(), missing -> {
                // A table that disappears while the run follows does not stop the other tables.
                if (firstPoll) {
                    throw missing;
                }
                fail(missing);
            });
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.USAGE) {
                // The run may be refused for naming a table that is gone.
                findGone(opened, Set.of());
            }
            throw e;
        }
        findGone(opened, Set.copyOf(workload.targets()));
        workload = claim(opened.target(), workload);
        workload.targets().stream().map(TablePath::schema).distinct().forEach(opened.target()::createSchema);
        boolean following = options.isOn(CursorOptions.FOLLOW);
        return workload.assignments().stream()
                .map(assignment -> new TableRun(
                        assignment,
                        options,
                        throttle,
                        following ? polls.computeIfAbsent(assignment.target(), table -> new PollMemory()) : null))
                .toList();
    }

    /**
     * Looks for tables that the source no longer has. A run that follows does so again only when its set of tables
     * changes.
     */
    private void findGone(SourceAndTarget opened, Set<TablePath> assigned) {
        if (!assigned.equals(surveyed)) {
            gone = new GoneTables(options, opened.source(), opened.target()).mark(assigned);
            surveyed = assigned;
        }
    }

    /** Returns the splits that are still to be copied. The largest come first, so that the channels finish together. */
    public List<SplitTask> splits() {
        return tables.stream()
                .flatMap(table -> table.splitsLeft().stream())
                .sorted(Comparator.comparingLong(SplitTask::estimatedRows).reversed())
                .toList();
    }

    /** How many of those splits this process should copy at once. */
    public Concurrency concurrency() {
        return concurrency;
    }

    /** Publishes each table whose splits are all staged, and records why the other tables were not published. */
    public void publish() {
        if (planner == null || isStopped()) {
            return;
        }
        SourceAndTarget opened = connections.opened();
        Run run = connections.run();
        // The source's snapshot is no longer needed, and holding it would make the source keep old row versions.
        opened.source().release();
        CommitPhase publishing = new CommitPhase(tables, opened.target());
        publishing.conclude(run, channels()).ifPresent(this::fail);
        if (report().exitCode() == 0) {
            publishing.runAfterAll(planner.statementsAfterAll()).ifPresent(this::fail);
        }
        try {
            statusRecorder.record(tables, opened.target(), run.id());
        } catch (LandfallException e) {
            // The tables are published regardless. If the run has failed, its failure already reports the outage.
            if (report().exitCode() == 0) {
                notices.accept("What status needs to know of the tables could not be recorded. " + e.getMessage());
            }
        }
    }

    /**
     * Returns whether to make another attempt. If a table was interrupted and retries are left, it disconnects and
     * pauses first.
     */
    public boolean awaitRetry() throws InterruptedException {
        String problem = wasDisconnectedBeforePlanning()
                ? requireNonNull(failure).getMessage()
                : interrupted().stream()
                        .findFirst()
                        .map(table -> table.target() + ": " + table.report().error())
                        .orElse(null);
        // A run that follows retries with its next poll, so that a failing table does not delay the others.
        if (problem == null || isStopped() || options.isOn(CursorOptions.FOLLOW) || !attempts.canRetry()) {
            return false;
        }
        Duration wait = attempts.countFailure();
        notices.accept("%s Trying again in %s s.".formatted(problem, wait.toSeconds()));
        connections.disconnect();
        if (stopped.await(wait.toMillis(), TimeUnit.MILLISECONDS)) {
            return false;
        }
        if (tables.isEmpty()) {
            failure = null;
        }
        return true;
    }

    /** Whether a connection was lost after both logins had worked, but before the tables were planned. */
    boolean wasDisconnectedBeforePlanning() {
        LandfallException error = failure;
        return tables.isEmpty()
                && connections.hasReachedBoth()
                && error != null
                && error.kind() == LandfallException.Kind.TRANSIENT;
    }

    /** Forgets the last poll, so that {@link #plan} starts afresh with every table. */
    void nextPoll(boolean reconnect) {
        if (report().exitCode() == 0) {
            // These options apply only until every table has been loaded with them once.
            options = options.with(CursorOptions.START_FROM, List.of()).with(SyncOptions.TAKE_OVER, List.of());
        }
        if (reconnect) {
            connections.disconnect();
        }
        firstPoll &= wasDisconnectedBeforePlanning();
        tables = List.of();
        failure = null;
    }

    /** Has further polls leave no rows for later, and returns whether any have been left so far. */
    boolean stopDelaying() {
        boolean any = false;
        for (PollMemory table : polls.values()) {
            any |= table.delayed().stop();
        }
        return any;
    }

    /** Breaks the run off. Any thread may call this. A later run can resume what this run has staged. */
    public void stop(String why) {
        stop(LandfallException.retryable(why));
    }

    /** Breaks the run off, with a reason that has its own exit code. */
    public void stop(LandfallException reason) {
        beforeStop.run();
        if (tables.isEmpty()) {
            fail(reason);
        }
        stopReason = reason;
        stopped.countDown();
        tables.forEach(table -> table.state().fail(reason));
        connections.interrupt();
    }

    /** Sets an action that a stop runs first, while the run still has its tables and its lock. */
    public void beforeStop(Runnable action) {
        beforeStop = action;
    }

    FollowHeartbeat startHeartbeat() {
        return new FollowHeartbeat(connections);
    }

    boolean isFirstPoll() {
        return firstPoll;
    }

    boolean isStopped() {
        return stopped.getCount() == 0;
    }

    @Nullable
    LandfallException stopReason() {
        return stopReason;
    }

    private void checkNotStopped() {
        LandfallException reason = stopReason;
        if (reason != null) {
            throw reason;
        }
    }

    /** Records a failure of the run as a whole, which belongs to no single table. */
    public void fail(Throwable cause) {
        if (failure == null) {
            failure = LandfallException.from(cause);
        }
    }

    /** Returns the progress of each table at this moment. Any thread may call this. */
    public List<TableProgress> progress() {
        return tables.stream().map(TableRun::progress).toList();
    }

    public SyncReport report() {
        return new SyncReport(
                connections.runId(),
                tables.stream().map(TableRun::report).toList(),
                failure,
                Duration.ofNanos(System.nanoTime() - started),
                gone);
    }

    @Override
    public void close() {
        try {
            if (connections.isUp() && !isStopped() && !options.isOn(JobOptions.ENDS_WITH_JOB)) {
                connections.run().finish(report().exitCode() == 0);
            }
        } catch (LandfallException e) {
            notices.accept("The end of the run could not be recorded. " + e.getMessage());
        } finally {
            connections.disconnect();
        }
    }
}
