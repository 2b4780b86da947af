package dev.landfall.jobs;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.JobOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.engine.export.ExportRules;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.source.Sources;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Run;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The syncs of one launch, one after another. One that fails stops no other, but a backfill ends with its day. */
public final class JobRun {
    private final List<Launch.Step> steps;
    private final Consumer<String> notices;
    private volatile boolean stopped;

    /** Checks every sync's options, so that a slip in the last is found before the first writes. */
    public JobRun(List<Launch.Step> steps, Consumer<String> notices) {
        this.steps = steps;
        this.notices = notices;
        if (!isOneSync(steps)) {
            for (Launch.Step step : steps) {
                Options options = step.options();
                if (options.isOn(CursorOptions.FOLLOW)
                        || ChangeSourceJob.connector(options).isPresent()) {
                    throw LandfallException.usage(
                            "A sync that follows never ends, so it can have no backfill and no settings by table. Give each table a job of its own.");
                }
                check(options);
            }
        }
    }

    public static boolean isOneSync(List<Launch.Step> steps) {
        return steps.size() == 1 && steps.get(0).day() == null;
    }

    /** Fails unless a bounded sync's options make sense together. Connects to nothing. */
    static void check(Options options) {
        if (ExportRules.isExport(options)) {
            ExportRules.settle(options);
        } else {
            Sources.settle(options);
        }
    }

    /** Has each sync run, and reports on them all. */
    public SyncReport run(Function<Options, SyncReport> runner) {
        long started = System.nanoTime();
        List<SyncReport> reports = new ArrayList<>();
        List<Runnable> endings = new ArrayList<>();
        LocalDate day = null;
        for (Launch.Step step : steps) {
            boolean nextDay = !Objects.equals(day, step.day());
            if (stopped || (nextDay && reports.stream().anyMatch(report -> report.exitCode() != 0))) {
                break;
            } else if (nextDay) {
                notices.accept("bizdate " + step.day());
            }
            day = step.day();
            // A run that died after appending does not append again, and this run lives as long as its job.
            boolean held =
                    steps.size() > 1 && day == null && step.options().is(WriteOptions.MODE, WriteOptions.Mode.APPEND);
            Options options = held ? step.options().with(JobOptions.ENDS_WITH_JOB, List.of("true")) : step.options();
            SyncReport report = runner.apply(options);
            reports.add(report);
            Long run = report.runId();
            if (held && run != null) {
                endings.add(() -> end(options, run, report.exitCode() == 0));
            }
        }
        if (!stopped) {
            endings.forEach(Runnable::run);
        }
        if (day != null && reports.stream().anyMatch(report -> report.exitCode() != 0)) {
            notices.accept("The backfill ended at " + day + ". Run it again to go on from there.");
        }
        return new SyncReport(
                reports.isEmpty() ? null : reports.get(reports.size() - 1).runId(),
                reports.stream().flatMap(report -> report.tables().stream()).toList(),
                reports.stream()
                        .flatMap(report -> Stream.ofNullable(report.failure()))
                        .findFirst()
                        .orElse(
                                stopped && reports.size() < steps.size()
                                        ? LandfallException.failed("The job was stopped.")
                                        : null),
                Duration.ofNanos(System.nanoTime() - started),
                reports.stream()
                        .flatMap(report -> report.sourceGone().stream())
                        .distinct()
                        .toList());
    }

    private void end(Options options, long runId, boolean succeeded) {

        try (ManagedTarget target = ManagedTarget.open(options, 1);
                Run run = target.ledger().continueRun(runId)) {
            run.finish(succeeded);
        } catch (LandfallException e) {
            notices.accept("The end of the run could not be recorded. " + e.getMessage());
        }
    }

    /** Lets no further sync start. Any thread may call this. */
    public void stop() {
        stopped = true;
    }
}
