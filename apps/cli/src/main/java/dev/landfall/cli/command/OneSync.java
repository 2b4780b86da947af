package dev.landfall.cli.command;

import dev.landfall.cli.connection.SourceKinds;
import dev.landfall.cli.output.NextCommands;
import dev.landfall.cli.output.PreviewText;
import dev.landfall.cli.output.ProgressDisplay;
import dev.landfall.cli.output.SummaryText;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.util.StopSignal;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.export.ExportRules;
import dev.landfall.engine.metrics.FollowMetrics;
import dev.landfall.engine.metrics.MetricsServer;
import dev.landfall.engine.relay.ChangeSourceJob;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.run.DryRun;
import dev.landfall.engine.run.Follow;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.engine.source.Sources;
import dev.landfall.tablesync.job.TableSyncJob;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Runs a launch that comes to one sync, and tells how it went. */
final class OneSync {
    private OneSync() {}

    static int run(Options typed, Terminal terminal) {
        Webhook webhook = Webhook.of(typed, terminal::tell);
        try {
            return start(typed, terminal);
        } catch (RuntimeException | OutOfMemoryError e) {
            webhook.ended(SyncReport.failed(LandfallException.from(e)));
            throw e;
        }
    }

    private static int start(Options typed, Terminal terminal) {
        if (!typed.has(EndpointOptions.SOURCE.url())) {
            throw LandfallException.usage("Name a SOURCE to read, such as mysql://user@host/database. See "
                    + terminal.command() + " sync --help.");
        }
        if (ExportRules.isExport(typed)) {
            return ExportSync.run(typed, terminal);
        }
        Optional<ChangeSourceJob> changeSource = ChangeSourceJob.of(typed);
        if (changeSource.isPresent()) {
            return Targets.with(typed, options -> ChangeSourceSync.run(changeSource.get(), typed, options, terminal));
        }
        SourceKinds.require(EndpointOptions.SOURCE.resolve(typed));
        Sources.settle(typed);
        return Targets.with(
                typed,
                options -> options.isOn(SyncOptions.DRY_RUN)
                        ? show(DryRun.preview(options, terminal::tell), options, terminal)
                        : sync(typed, options, terminal));
    }

    /** Prints what a dry run found, and gives the exit code. */
    static int show(List<TablePreview> previews, Options options, Terminal terminal) {
        if (options.isOn(SyncOptions.JSON)) {
            terminal.print(ReportJson.of(previews));
        } else {
            new PreviewText(terminal).print(previews);
        }
        return SyncReport.of(previews).exitCode();
    }

    /** The typed options are for the commands that the summary suggests; the others name the real target. */
    static int sync(Options typed, Options options, Terminal terminal) {
        SyncReport report;
        try (ProgressDisplay progress = new ProgressDisplay(terminal);
                SyncRun run = new SyncRun(options, progress::notice)) {
            progress.follow(run::progress);
            if (options.isOn(CursorOptions.FOLLOW)) {
                report = follow(
                        new Follow(run, options, progress::notice, Webhook.of(typed, progress::notice)::troubled),
                        options,
                        progress);
            } else {
                TableSyncJob.runAlone(run);
                report = run.report();
            }
        }
        return conclude(report, typed, options, terminal);
    }

    /** Prints the summary, tells the webhook, and gives the exit code. */
    static int conclude(SyncReport report, Options typed, Options options, Terminal terminal) {
        if (report.failure() != null && report.tables().isEmpty()) {
            throw report.failure();
        }
        NextCommands next = new NextCommands(terminal.command(), typed);
        SummaryText summary = new SummaryText(terminal, next);
        if (options.isOn(SyncOptions.JSON)) {
            summary.printFailures(report);
            ObjectNode json = ReportJson.of(report);
            boolean rerun = !report.failedTables().isEmpty() && next.canRerun();
            terminal.print(rerun ? json.put("rerun", next.rerun(report)) : json);
        } else {
            summary.print(report);
        }
        Webhook.of(typed, terminal::tell).ended(report);
        return report.exitCode();
    }

    private static SyncReport follow(Follow follow, Options options, ProgressDisplay progress) {
        FollowMetrics metrics = new FollowMetrics();
        try (StopSignal signal = new StopSignal(follow::stop);
                MetricsServer server = options.get(SyncOptions.METRICS_PORT)
                        .map(address -> new MetricsServer(address, metrics))
                        .orElse(null)) {
            return follow.run(run -> {
                Instant begun = Instant.now();
                TableSyncJob.runAlone(run);
                metrics.add(run.report(), begun);
                // Only the first poll is long enough for bars.
                progress.close();
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LandfallException.failed("The run was stopped.");
        }
    }
}
