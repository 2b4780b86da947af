package dev.landfall.contract.engine;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.run.SplitCopy;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.jobs.JobRun;
import dev.landfall.jobs.JobService;
import dev.landfall.jobs.JobStatus;
import dev.landfall.jobs.Launch;
import dev.landfall.testkit.Await;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A sync that has been given to the same {@link JobService} that the command line and the task use. */
public final class RunningSync implements AutoCloseable {
    private static final JobService JOBS = new JobService(RunningSync::runOnce);

    private final List<String> notices = new CopyOnWriteArrayList<>();
    private final TargetWatcher target;
    private final Runnable atEnd;

    /** Null if the options were refused. */
    private @Nullable JobRun job;

    private @Nullable LandfallException refusal;

    RunningSync(Options options, TargetWatcher target, Runnable atEnd) {
        this.target = target;
        this.atEnd = atEnd;
        try {
            job = new SuiteClassLoader(target)
                    .run(() -> JOBS.start(
                            List.of(new Launch.Step(options, null)), UnaryOperator.identity(), notices::add));
        } catch (LandfallException e) {
            refusal = e;
        }
    }

    /** The steps of the task's Spring Batch job, with no retry. That job's module depends on the connectors, so this one cannot use it. */
    private static void runOnce(SyncRun run) {
        run.plan();
        run.concurrency().each(run.splits(), SplitTask::isSmall, RunningSync::copy);
        run.publish();
    }

    private static void copy(SplitTask task) {
        try (SplitCopy copy = task.open((stage, reject) -> {})) {
            for (RowBatch rows = copy.read(); rows != null; rows = copy.read()) {
                copy.write(copy.process(rows));
            }
            copy.prepare();
        } catch (RuntimeException e) {
            task.table().fail(e);
        }
    }

    public TargetWatcher target() {
        return target;
    }

    /** The last load that the target has committed. */
    public Optional<LoadSpec> lastCommitted() {
        return target.commits().stream().map(TargetWatcher.Committed::spec).reduce((first, second) -> second);
    }

    public boolean hasEnded() {
        return job == null || JOBS.status(job).state() == JobStatus.State.ENDED;
    }

    /** Waits for something that the sync is to bring about, and fails if the sync ends first. */
    public void await(String what, BooleanSupplier done) {
        try {
            Await.until(what, () -> {
                boolean ended = hasEnded();
                if (done.getAsBoolean()) {
                    return true;
                } else if (ended) {
                    throw new AssertionError(
                            "The sync ended before " + what + ". " + awaitEnd().errors());
                }
                return false;
            });
        } catch (AssertionError e) {
            throw new AssertionError(e.getMessage() + " Its notices: " + notices, e);
        }
    }

    Outcome awaitEnd() {
        try {
            return new Outcome(job == null ? SyncReport.failed(requireNonNull(refusal)) : job.await(), target);
        } catch (LandfallException e) {
            return new Outcome(SyncReport.failed(e), target);
        } finally {
            atEnd.run();
        }
    }

    /** Stops it as SIGTERM does, and waits for its end. */
    public Outcome stop() {
        if (job != null) {
            JOBS.stop(job);
        }
        return awaitEnd();
    }

    @Override
    public void close() {
        stop().close();
    }
}
