package dev.landfall.cli.command;

import dev.landfall.cli.connection.EmbeddedNames;
import dev.landfall.cli.output.NextCommands;
import dev.landfall.cli.output.ProgressDisplay;
import dev.landfall.cli.output.SummaryText;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.StopSignal;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.export.Export;
import dev.landfall.engine.export.ExportRules;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.run.DryRun;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.jobs.JobRun;
import dev.landfall.jobs.Launch;
import dev.landfall.tablesync.job.TableSyncJob;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Runs what {@code landfall sync} or {@code landfall run} was given, which may come to several syncs. */
final class JobSyncs {
    private final Terminal terminal;
    private final JobRun job;
    private final List<TablePreview> previews = new ArrayList<>();
    private final List<String> reruns = new ArrayList<>();

    private JobSyncs(List<Launch.Step> steps, Terminal terminal) {
        this.terminal = terminal;
        this.job = new JobRun(steps, terminal::tell);
    }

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
        List<Options> syncs = steps.stream().map(Launch.Step::options).toList();
        return EmbeddedNames.during(
                syncs, () -> JobRun.isOneSync(steps) ? OneSync.run(syncs.get(0), terminal) : runAll(steps, terminal));
    }

    /** The syncs that name no target get the embedded warehouse. */
    private static int runAll(List<Launch.Step> steps, Terminal terminal) {
        Option<String> target = EndpointOptions.TARGET.url();
        Options first = steps.get(0).options();
        Options homeless = steps.stream()
                .map(Launch.Step::options)
                .filter(sync -> !sync.has(target))
                .findFirst()
                .orElse(first);
        return Targets.with(homeless, named -> {
            List<String> embedded = homeless.has(target) ? List.of() : named.typed(target);
            List<Launch.Step> housed = steps.stream()
                    .map(step -> step.options().has(target)
                            ? step
                            : new Launch.Step(step.options().with(target, embedded), step.day()))
                    .toList();
            return new JobSyncs(housed, terminal).run(first, embedded);
        });
    }

    /** The embedded warehouse's URL, where it stands in for a target, is left out of the commands that are suggested. */
    private int run(Options first, List<String> embedded) {
        Option<String> target = EndpointOptions.TARGET.url();
        SyncReport report = job.run(sync -> {
            SyncReport own = attempt(sync);
            NextCommands next = new NextCommands(
                    terminal.command(), sync.typed(target).equals(embedded) ? sync.with(target, List.of()) : sync);
            SummaryText summary = new SummaryText(terminal, next);
            if (sync.isOn(SyncOptions.JSON) || own.tables().isEmpty()) {
                summary.printFailures(own);
            } else if (!sync.isOn(SyncOptions.DRY_RUN)) {
                summary.print(own);
                terminal.print("");
            }
            if (!own.failedTables().isEmpty() && next.canRerun()) {
                reruns.add(next.rerun(own));
            }
            return own;
        });
        if (first.isOn(SyncOptions.DRY_RUN) && report.failure() == null) {
            return OneSync.show(previews, first, terminal);
        } else if (first.isOn(SyncOptions.JSON)) {
            ObjectNode json = ReportJson.of(report);
            terminal.print(reruns.isEmpty() ? json : json.put("rerun", String.join("; ", reruns)));
        } else if (!report.tables().isEmpty() && !first.isOn(SyncOptions.DRY_RUN)) {
            terminal.print("In all, " + report.headline());
        }
        Webhook.of(first, terminal::tell).ended(report);
        return report.exitCode();
    }

    private SyncReport attempt(Options sync) {
        try (ProgressDisplay progress = new ProgressDisplay(terminal)) {
            boolean export = ExportRules.isExport(sync);
            if (sync.isOn(SyncOptions.DRY_RUN)) {
                List<TablePreview> found =
                        export ? new Export(sync, progress::notice).preview() : DryRun.preview(sync, progress::notice);
                previews.addAll(found);
                return SyncReport.of(found);
            } else if (export) {
                Export files = new Export(sync, progress::notice);
                progress.follow(files::progress);
                try (StopSignal signal = new StopSignal(() -> {
                    job.stop();
                    files.stop("The run was stopped.");
                })) {
                    return files.run();
                }
            }
            try (SyncRun run = new SyncRun(sync, progress::notice)) {
                progress.follow(run::progress);
                TableSyncJob.runAlone(run);
                return run.report();
            }
        } catch (LandfallException e) {
            return SyncReport.failed(e);
        }
    }
}
