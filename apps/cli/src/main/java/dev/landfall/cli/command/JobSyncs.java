package dev.landfall.cli.command;

import dev.landfall.cli.connection.EmbeddedNames;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.StopSignal;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.jobs.JobPreview;
import dev.landfall.jobs.JobRun;
import dev.landfall.jobs.JobService;
import dev.landfall.jobs.Launch;
import dev.landfall.jobs.SyncKind;
import dev.landfall.tablesync.job.TableSyncJob;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;

/** Runs what {@code landfall sync} or {@code landfall run} was given, which may come to several syncs. */
final class JobSyncs {
    /** The command line runs the same Spring Batch job as Data Flow's task, but without a job repository. */
    static final JobService SERVICE = new JobService(TableSyncJob::runAlone);

    private JobSyncs() {}

    static int launch(Map<String, List<String>> given, Terminal terminal) {
        Launch launch = new Launch(given, ZonedDateTime.now(ZoneId.systemDefault()));
        Optional<List<String>> saved = launch.save();
        if (saved.isPresent()) {
            saved.get().forEach(terminal::tell);
            launch.remarks(true).forEach(terminal::tell);
            return 0;
        }
        List<Launch.Step> steps = launch.steps();
        launch.remarks(false).forEach(terminal::tell);
        return EmbeddedNames.during(steps.stream().map(Launch.Step::options).toList(), () -> run(steps, terminal));
    }

    /** Runs a single sync whose options have been read already. */
    static int run(Options sync, Terminal terminal) {
        return run(List.of(new Launch.Step(sync, null)), terminal);
    }

    private static int run(List<Launch.Step> steps, Terminal terminal) {
        Options first = steps.get(0).options();
        Webhook webhook = Webhook.of(first, terminal::tell);
        try {
            if (!first.has(EndpointOptions.SOURCE.url())) {
                throw LandfallException.usage("Name a SOURCE to read, such as mysql://user@host/database. See "
                        + terminal.command() + " sync --help.");
            }
            // A job that is refused must not create the embedded warehouse.
            SERVICE.validate(steps);
            JobOutput output = new JobOutput(terminal, first, JobService.isOneSync(steps), SERVICE::status);
            return withDefaultTarget(steps, prepare -> {
                if (first.isOn(SyncOptions.DRY_RUN)) {
                    JobPreview preview = SERVICE.preview(steps, prepare, output);
                    if (preview.report().failure() == null) {
                        output.print(preview.tables());
                        return preview.report().exitCode();
                    }
                    return conclude(preview.report(), output, webhook);
                }
                return conclude(await(SERVICE.start(steps, prepare, output), SyncKind.of(first)), output, webhook);
            });
        } catch (RuntimeException | OutOfMemoryError e) {
            webhook.ended(SyncReport.failed(LandfallException.from(e)));
            throw e;
        }
    }

    /** Gives the work a function that makes the embedded warehouse the target of a sync that names none. */
    private static int withDefaultTarget(List<Launch.Step> steps, ToIntFunction<UnaryOperator<Options>> work) {
        Option<String> target = EndpointOptions.TARGET.url();
        return steps.stream()
                .map(Launch.Step::options)
                .filter(sync -> !sync.has(target))
                .findFirst()
                .map(untargeted -> Targets.with(
                        untargeted,
                        embedded -> work.applyAsInt(
                                sync -> sync.has(target) ? sync : sync.with(target, embedded.typed(target)))))
                .orElseGet(() -> work.applyAsInt(UnaryOperator.identity()));
    }

    /** A signal simply ends a bounded load, which the next run resumes. Any other sync is asked to stop, and gives its own exit code. */
    private static SyncReport await(JobRun job, SyncKind kind) {
        try (StopSignal signal = kind == SyncKind.BOUNDED ? null : new StopSignal(() -> SERVICE.stop(job))) {
            return job.await();
        }
    }

    private static int conclude(SyncReport report, JobOutput output, Webhook webhook) {
        output.print(report);
        webhook.ended(report);
        return report.exitCode();
    }
}
