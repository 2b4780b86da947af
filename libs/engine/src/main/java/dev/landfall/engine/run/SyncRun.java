package dev.landfall.engine.run;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.ledger.Run;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.plan.Workload;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableProgress;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run of a sync. A runner calls {@link #plan}, copies the {@link #splits}, calls {@link #publish}, and starts again
 * while {@link #awaitRetry} says so. Trying again is the same as resuming after a crash: new connections, and a new plan
 * from the ledger. One table's failure is kept with that table, and stops no other.
 */
public final class SyncRun implements AutoCloseable {
    private static final int LONGEST_WAIT_SECONDS = 30;

    private final Options options;
    private final Consumer<String> notices;
    private final long started = System.nanoTime();
    private volatile List<TableRun> tables = List.of();
    private @Nullable Ends ends;
    private @Nullable Run run;
    private @Nullable Long runId;
    private String sourceIdentity = "";
    private @Nullable LandfallException failure;
    private int retries;

    /** The notices tell of waits as they begin. */
    public SyncRun(Options options, Consumer<String> notices) {
        this.options = options;
        this.notices = notices;
    }

    public int channels() {
        return SyncOptions.channels(options);
    }

    /** Connects, locks the tables, and stages each that is still to be loaded. */
    public void plan() {
        List<TableRun> due = tables.stream().filter(TableRun::isInterrupted).toList();
        try {
            disconnect();
            Ends open = Ends.open(options);
            ends = open;
            Run current = runId == null ? start(open) : reopen(open, runId, due);
            TablePlanner planner = new TablePlanner(options, open.source(), open.target());
            Channels.each(
                    channels(), retries == 0 ? tables : due, table -> table.stage(planner, open.target(), current));
        } catch (RuntimeException e) {
            LandfallException error = LandfallException.from(e);
            if (retries == 0) {
                failure = error;
            }
            due.forEach(table -> table.failUnplanned(error));
        }
    }

    private Run start(Ends open) {
        Ledger ledger = open.target().ledger();
        Workload workload = Workload.of(options, open.source(), ledger);
        sourceIdentity = open.source().identity();
        Run current = ledger.startRun(EndpointOptions.SOURCE.resolve(options).url());
        run = current;
        runId = current.id();
        current.claim(workload.targets(), workload.chosenNames());
        workload.targets().stream().map(TablePath::schema).distinct().forEach(open.target()::createSchema);
        RowLimit limit = SyncOptions.rejectLimit(options);
        tables = workload.assignments().stream()
                .map(assignment -> new TableRun(assignment, limit))
                .toList();
        return current;
    }

    private Run reopen(Ends open, long id, List<TableRun> due) {
        if (!open.source().identity().equals(sourceIdentity)) {
            throw LandfallException.failed("The source's address now leads to another server.");
        }
        Run current = open.target().ledger().continueRun(id);
        run = current;
        current.claim(due.stream().map(table -> table.assignment().target()).toList(), Map.of());
        return current;
    }

    /** The splits to copy now, the largest first so that the channels finish together. */
    public List<SplitTask> splits() {
        return tables.stream()
                .flatMap(table -> table.splitsLeft().stream())
                .sorted(Comparator.comparingLong(SplitTask::estimatedRows).reversed())
                .toList();
    }

    /** Publishes each table whose splits are all in, and records what became of the others. */
    public void publish() {
        Ends open = ends;
        Run current = run;
        if (open != null && current != null) {
            // The source's snapshot has served, and holding it would keep old row versions there.
            open.source().release();
            Channels.each(channels(), tables, table -> table.conclude(open.target(), current));
        }
    }

    /** Waits a while if some table is worth trying again, and tells whether one is. */
    public boolean awaitRetry() throws InterruptedException {
        TableRun interrupted =
                tables.stream().filter(TableRun::isInterrupted).findFirst().orElse(null);
        if (interrupted == null || retries >= options.get(SyncOptions.RETRIES).orElse(6)) {
            return false;
        }
        long seconds = Math.min(1L << Math.min(retries++, 10), LONGEST_WAIT_SECONDS);
        notices.accept("%s: %s Trying again in %s s."
                .formatted(
                        interrupted.assignment().target(), interrupted.report().error(), seconds));
        TimeUnit.SECONDS.sleep(seconds);
        return true;
    }

    /** Records a failure of the runner itself. */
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
                runId,
                tables.stream().map(TableRun::report).toList(),
                failure,
                Duration.ofNanos(System.nanoTime() - started));
    }

    @Override
    public void close() {
        try {
            if (run != null) {
                run.finish(report().exitCode() == 0);
            }
        } catch (LandfallException e) {
            notices.accept("The end of the run could not be recorded. " + e.getMessage());
        } finally {
            disconnect();
        }
    }

    private void disconnect() {
        if (run != null) {
            run.close();
            run = null;
        }
        if (ends != null) {
            ends.close();
            ends = null;
        }
    }
}
