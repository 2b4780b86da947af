package dev.landfall.jobs;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.detached.DefaultLedgerServer;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Runs the syncs of one job, one after another. A sync that fails stops no other, but a backfill ends with the day that failed. */
record SyncSequence(List<Launch.Step> steps, UnaryOperator<Options> prepare, JobListener listener) {
    /**
     * Runs the syncs, and sums their reports.
     *
     * @param sync runs one sync, given its step's options and the prepared ones
     * @param stopped tells whether to start no further sync
     */
    SyncReport run(BiFunction<Options, Options, SyncReport> sync, BooleanSupplier stopped) {
        long started = System.nanoTime();
        List<SyncReport> reports = new ArrayList<>();
        List<Runnable> endings = new ArrayList<>();
        LocalDate day = null;
        try (DefaultLedgerServer.Hold ledgerServer = DefaultLedgerServer.keepRunning()) {
            for (Launch.Step step : steps) {
                boolean nextDay = !Objects.equals(day, step.day());
                if ((!reports.isEmpty() && stopped.getAsBoolean()) || (nextDay && anyFailed(reports))) {
                    break;
                } else if (nextDay) {
                    listener.notice("bizdate " + step.day());
                }
                day = step.day();
                reports.add(runStep(step, sync, endings));
            }
            if (!stopped.getAsBoolean() || (reports.size() == steps.size() && !anyFailed(reports))) {
                endings.forEach(Runnable::run);
            }
        }
        if (day != null && anyFailed(reports)) {
            listener.notice("The backfill ended at " + day + ". Run it again to go on from there.");
        }
        return sum(
                reports,
                stopped.getAsBoolean() && reports.size() < steps.size(),
                Duration.ofNanos(System.nanoTime() - started));
    }

    /**
     * A run that died after it had appended does not append again. So that this holds for a whole job, the runs of its
     * appends stay open in the ledger, and are added to the endings that follow the job's last sync.
     */
    private SyncReport runStep(
            Launch.Step step, BiFunction<Options, Options, SyncReport> sync, List<Runnable> endings) {
        boolean endsWithJob = steps.size() > 1
                && step.day() == null
                && step.options().is(WriteOptions.MODE, WriteOptions.Mode.APPEND);
        Options prepared = prepare.apply(step.options());
        Options options = endsWithJob ? prepared.with(JobOptions.ENDS_WITH_JOB, List.of("true")) : prepared;
        SyncReport report;
        try {
            report = sync.apply(step.options(), options);
        } catch (LandfallException e) {
            report = SyncReport.failed(e);
        }
        listener.syncEnded(step.options(), report);
        Long runId = report.runId();
        boolean succeeded = report.exitCode() == 0;
        if (endsWithJob && runId != null) {
            endings.add(() -> end(options, runId, succeeded));
        }
        return report;
    }

    private void end(Options options, long runId, boolean succeeded) {
        try (ManagedTarget target = ManagedTarget.open(options, 1);
                Run run = target.ledger().continueRun(runId)) {
            run.finish(succeeded);
        } catch (LandfallException e) {
            listener.notice("The end of the run could not be recorded. " + e.getMessage());
        }
    }

    private static boolean anyFailed(List<SyncReport> reports) {
        return reports.stream().anyMatch(report -> report.exitCode() != 0);
    }

    private static SyncReport sum(List<SyncReport> reports, boolean cutShort, Duration elapsed) {
        return new SyncReport(
                reports.isEmpty() ? null : reports.get(reports.size() - 1).runId(),
                reports.stream().flatMap(report -> report.tables().stream()).toList(),
                reports.stream()
                        .flatMap(report -> Stream.ofNullable(report.failure()))
                        .findFirst()
                        .orElse(cutShort ? LandfallException.failed("The job was stopped.") : null),
                elapsed,
                reports.stream()
                        .flatMap(report -> report.sourceGone().stream())
                        .distinct()
                        .toList());
    }
}
