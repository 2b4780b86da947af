package dev.landfall.jobs;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.TableSelection;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.run.DryRun;
import dev.landfall.engine.source.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Checks, previews and runs jobs. The command line and the task both go through this class, so a job means the same
 * wherever it is launched. A job is the list of syncs that a {@link Launch} comes to. Thread-safe.
 */
public final class JobService {
    private final BoundedRunner runner;

    public JobService(BoundedRunner runner) {
        this.runner = runner;
    }

    /** Fails unless every sync's options make sense, so that a mistake in the last is found before the first writes. Connects to nothing. */
    public void validate(List<Launch.Step> steps) {
        for (Launch.Step step : steps) {
            if (!isOneSync(steps) && SyncKind.of(step.options()) != SyncKind.BOUNDED) {
                throw LandfallException.usage(
                        "A sync that follows never ends, so it can have no backfill and no settings by table. Give each table a job of its own.");
            }
            SyncKind.validate(step.options());
        }
    }

    /** Whether a job is a single sync, with no backfill. */
    public static boolean isOneSync(List<Launch.Step> steps) {
        return steps.size() == 1 && steps.get(0).day() == null;
    }

    /** Connects to the source, and lists the tables that a sync with these options would read. It needs no target. */
    public List<SourceTable> discover(Options typed, Consumer<String> notices) {
        if (SyncKind.of(typed) == SyncKind.CHANGE_SOURCE) {
            throw LandfallException.usage("The tables of a source without end are known only as its rows come.");
        }
        Options options = Sources.settle(typed);
        try (Source source = Sources.open(options)) {
            source.reportWaitsTo(notices);
            return TableSelection.of(options, source);
        }
    }

    /**
     * Plans a job whose syncs are dry runs, and changes nothing.
     *
     * @param prepare as for {@link #start}
     */
    public JobPreview preview(List<Launch.Step> steps, UnaryOperator<Options> prepare, JobListener listener) {
        validate(steps);
        List<TablePreview> tables = new ArrayList<>();
        SyncReport report = new SyncSequence(steps, prepare, listener)
                .run(
                        (typed, options) -> {
                            List<TablePreview> found = DryRun.preview(options, listener::notice);
                            tables.addAll(found);
                            return SyncReport.of(found);
                        },
                        () -> false);
        return new JobPreview(List.copyOf(tables), report);
    }

    /**
     * Validates a job, starts it on a thread of its own, and returns at once.
     *
     * @param prepare gives the options that a sync is to run with, just before it runs. The command line fills in its
     *     default target there
     */
    public JobRun start(List<Launch.Step> steps, UnaryOperator<Options> prepare, JobListener listener) {
        validate(steps);
        SyncSequence sequence = new SyncSequence(steps, prepare, listener);
        return JobRun.start(job -> sequence.run(new SyncExecutor(runner, job, listener)::run, job::isStopped));
    }

    /** Tells how a job stands at this moment. */
    public JobStatus status(JobRun job) {
        return job.status();
    }

    /**
     * Asks a job to stop, and starts no further sync of it. A load that ends is broken off, and can be resumed. A sync that
     * follows commits what it has first. {@link JobRun#await} waits for the end.
     */
    public void stop(JobRun job) {
        job.stop();
    }
}
