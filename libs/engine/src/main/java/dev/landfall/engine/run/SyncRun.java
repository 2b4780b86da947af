package dev.landfall.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.JobOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.util.Channels;
import dev.landfall.connector.util.RateLimit;
import dev.landfall.connector.util.Retry;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.plan.Workload;
import dev.landfall.engine.report.GoneTable;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.source.Sources;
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
 * One run of a sync. A runner calls {@link #plan}, copies the {@link #splits}, calls {@link #publish}, and starts again
 * while {@link #awaitRetry} says so. Trying again is the same as resuming after a crash: new connections, and a new plan
 * from the ledger. One table's failure is kept with that table, and stops no other.
 */
public final class SyncRun implements AutoCloseable {

    /** The failure of a run that its user has stopped. */
    public static final String STOPPED = "The run was stopped. What it had copied is kept for a restart.";

    private final Consumer<String> notices;
    private final RunConnections runConnections;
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

    /** The notices tell of waits as they begin, and of options that look like slips. */
    public SyncRun(Options typed, Consumer<String> notices) {
        this.options = Sources.settle(typed);
        this.notices = notices;
        this.attempts = SyncOptions.retry(options).start();
        this.runConnections = new RunConnections(options);
        this.statusRecorder = new StatusRecorder(options);
        this.throttle = new Throttle(RateLimit.of(options));
        options.get(SyncOptions.TIMEOUT)
                .ifPresent(limit -> CompletableFuture.delayedExecutor(limit.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(() -> stop("The run took longer than " + SyncOptions.TIMEOUT + " "
                                + options.typed(SyncOptions.TIMEOUT).get(0) + ".")));
    }

    public int channels() {
        return SyncOptions.channels(options);
    }

    public Options options() {
        return options;
    }

    /** Known once the run has been planned. */
    public long id() {
        return requireNonNull(runConnections.runId());
    }

    /** The target's, while {@link #isPlanned}. */
    public Ledger ledger() {
        return runConnections.ends().target().ledger();
    }

    /** Whether the last planning got to its end, and the run has not been stopped since. */
    public boolean isPlanned() {
        return planner != null && !isStopped();
    }

    public void tell(String notice) {
        notices.accept(notice);
    }

    /** Gives up the tables that still have splits to copy. */
    public void failCopies(LandfallException cause) {
        tables.stream()
                .filter(table -> table.progress().phase() != TableProgress.Phase.STAGED)
                .forEach(table -> table.state().fail(cause));
    }

    /** Connects, locks the tables, and stages each that is still to be loaded. */
    public void plan() {
        boolean fresh = tables.isEmpty();
        List<TableRun> due = interrupted();
        planner = null;
        try {
            SourceAndTarget ends = runConnections.ends();
            ends.source().reportWaitsTo(notices);
            // Files and replies are parsed here, which takes cores.
            concurrency = Sources.can(options, Feature.OWN_POSITION)
                    ? new Concurrency(channels(), channels())
                    : Concurrency.forDatabase(options, runConnections.wasCut());
            if (fresh) {
                due = assign(ends);
            } else {
                ends.target()
                        .claim(
                                runConnections.run(),
                                due.stream().map(TableRun::target).toList(),
                                Map.of());
            }
            Run run = runConnections.run();
            TablePlanner planning =
                    new TablePlanner(options, ends.source(), ends.target(), fresh ? due.size() : tables.size());
            // No split may be opened until every cursor's position has been found.
            Channels.each(concurrency.of(due.size()), due, table -> table.plan(planning, ends.target(), run));
            if (fresh && firstPoll) {
                planning.unusedRules().check().forEach(notices);
            }
            if (fresh) {
                tables = due;
            }
            checkNotStopped();
            Channels.each(channels(), due, table -> table.stage(ends.target(), run));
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

    private List<TableRun> assign(SourceAndTarget ends) {
        Workload workload;
        try {
            workload = Workload.of(options, ends.source(), ends.target(), missing -> {
                // A table that goes away under a run that follows stops no other.
                if (firstPoll) {
                    throw missing;
                }
                fail(missing);
            });
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.USAGE) {
                // The run may be refused for naming a table that is gone.
                findGone(ends, Set.of());
            }
            throw e;
        }
        findGone(ends, Set.copyOf(workload.targets()));
        ends.target().claim(runConnections.run(), workload.targets(), workload.chosenNames());
        workload.targets().stream().map(TablePath::schema).distinct().forEach(ends.target()::createSchema);
        boolean following = options.isOn(CursorOptions.FOLLOW);
        return workload.assignments().stream()
                .map(assignment -> new TableRun(
                        assignment,
                        options,
                        throttle,
                        following ? polls.computeIfAbsent(assignment.target(), table -> new PollMemory()) : null))
                .toList();
    }

    /** A run that follows looks again only when its tables are other ones. */
    private void findGone(SourceAndTarget ends, Set<TablePath> assigned) {
        if (!assigned.equals(surveyed)) {
            gone = new GoneTables(options, ends.source(), ends.target()).mark(assigned);
            surveyed = assigned;
        }
    }

    /** The splits to copy now, the largest first so that the channels finish together. */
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

    /** Publishes each table whose splits are all in, and records what became of the others. */
    public void publish() {
        if (planner == null || isStopped()) {
            return;
        }
        SourceAndTarget ends = runConnections.ends();
        Run run = runConnections.run();
        // The source's snapshot has served, and holding it would keep old row versions there.
        ends.source().release();
        CommitPhase publishing = new CommitPhase(tables, ends.target());
        publishing.conclude(run, channels()).ifPresent(this::fail);
        if (report().exitCode() == 0) {
            publishing.runAfterAll(planner.statementsAfterAll()).ifPresent(this::fail);
        }
        try {
            statusRecorder.record(tables, ends.target(), run.id());
        } catch (LandfallException e) {
            // The tables are published all the same, and an outage has been told of already.
            if (report().exitCode() == 0) {
                notices.accept("What status needs to know of the tables could not be recorded. " + e.getMessage());
            }
        }
    }

    /** Waits a while if some table is worth trying again, and tells whether one is. */
    public boolean awaitRetry() throws InterruptedException {
        String trouble = wasCutBeforeItsTables()
                ? requireNonNull(failure).getMessage()
                : interrupted().stream()
                        .findFirst()
                        .map(table -> table.target() + ": " + table.report().error())
                        .orElse(null);
        // A run that follows tries again by polling again, which holds no other table up.
        if (trouble == null || isStopped() || options.isOn(CursorOptions.FOLLOW) || !attempts.canRetry()) {
            return false;
        }
        Duration wait = attempts.countFailure();
        notices.accept("%s Trying again in %s s.".formatted(trouble, wait.toSeconds()));
        runConnections.cut();
        if (stopped.await(wait.toMillis(), TimeUnit.MILLISECONDS)) {
            return false;
        }
        if (tables.isEmpty()) {
            failure = null;
        }
        return true;
    }

    /** Whether an outage came after the logins, but before the tables were planned. */
    boolean wasCutBeforeItsTables() {
        LandfallException error = failure;
        return tables.isEmpty()
                && runConnections.hasReachedBoth()
                && error != null
                && error.kind() == LandfallException.Kind.TRANSIENT;
    }

    /** Forgets the last poll, so that {@link #plan} starts on every table anew. */
    void nextPoll(boolean reconnect) {
        if (report().exitCode() == 0) {
            // These hold until each table has been loaded under them once.
            options = options.with(CursorOptions.START_FROM, List.of()).with(SyncOptions.TAKE_OVER, List.of());
        }
        if (reconnect) {
            runConnections.cut();
        }
        firstPoll &= wasCutBeforeItsTables();
        tables = List.of();
        failure = null;
    }

    /** Breaks the run off, from any thread. What it has staged can be resumed. */
    public void stop(String why) {
        stop(LandfallException.retryable(why));
    }

    /** Likewise, with the reason's own exit code. */
    public void stop(LandfallException reason) {
        beforeStop.run();
        if (tables.isEmpty()) {
            fail(reason);
        }
        stopReason = reason;
        stopped.countDown();
        tables.forEach(table -> table.state().fail(reason));
        runConnections.interrupt();
    }

    /** Sets what a stop does first, while the run still has its tables and its lock. */
    public void beforeStop(Runnable action) {
        beforeStop = action;
    }

    FollowHeartbeat startHeartbeat() {
        return new FollowHeartbeat(runConnections);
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

    /** Records a failure that is no one table's. */
    public void fail(Throwable cause) {
        if (failure == null) {
            failure = LandfallException.from(cause);
        }
    }

    /** How each table stands at this moment. Any thread may ask. */
    public List<TableProgress> progress() {
        return tables.stream().map(TableRun::progress).toList();
    }

    public SyncReport report() {
        return new SyncReport(
                runConnections.runId(),
                tables.stream().map(TableRun::report).toList(),
                failure,
                Duration.ofNanos(System.nanoTime() - started),
                gone);
    }

    @Override
    public void close() {
        try {
            if (runConnections.isUp() && !isStopped() && !options.isOn(JobOptions.ENDS_WITH_JOB)) {
                runConnections.run().finish(report().exitCode() == 0);
            }
        } catch (LandfallException e) {
            notices.accept("The end of the run could not be recorded. " + e.getMessage());
        } finally {
            runConnections.cut();
        }
    }
}
