package dev.landfall.cli.command;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.output.NextCommands;
import dev.landfall.cli.output.PreviewText;
import dev.landfall.cli.output.ProgressDisplay;
import dev.landfall.cli.output.SummaryText;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.jobs.JobListener;
import dev.landfall.jobs.JobRun;
import dev.landfall.jobs.JobStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Shows a job on the terminal: its notices, the progress of each load, and the summaries. */
final class JobOutput implements JobListener {
    private final Terminal terminal;
    private final Options first;
    private final boolean oneSync;
    private final Function<JobRun, JobStatus> status;
    private final List<String> reruns = new ArrayList<>();
    private volatile @Nullable ProgressDisplay progress;

    /** @param first the options of the job's first sync, which say whether the job is a dry run and whether it prints JSON */
    JobOutput(Terminal terminal, Options first, boolean oneSync, Function<JobRun, JobStatus> status) {
        this.terminal = terminal;
        this.first = first;
        this.oneSync = oneSync;
        this.status = status;
    }

    @Override
    public void notice(String message) {
        ProgressDisplay shown = progress;
        if (shown == null) {
            terminal.tell(message);
        } else {
            shown.notice(message);
        }
    }

    @Override
    public void loadStarted(JobRun job) {
        ProgressDisplay shown = new ProgressDisplay(terminal);
        shown.follow(() -> status.apply(job).tables());
        progress = shown;
    }

    @Override
    public void loadEnded() {
        requireNonNull(progress).close();
        progress = null;
    }

    /** The summary of a job's only sync is left to {@link #print(SyncReport)}. */
    @Override
    public void syncEnded(Options typed, SyncReport report) {
        NextCommands next = new NextCommands(terminal.command(), typed);
        if (!report.failedTables().isEmpty() && next.canRerun()) {
            reruns.add(next.rerun(report));
        }
        if (oneSync) {
            return;
        }
        SummaryText summary = new SummaryText(terminal, next);
        if (typed.isOn(SyncOptions.JSON) || report.tables().isEmpty()) {
            summary.printFailures(report);
        } else if (!typed.isOn(SyncOptions.DRY_RUN)) {
            summary.print(report);
            terminal.print("");
        }
    }

    /** Prints the outcome of the whole job. If its only sync failed before it came to any table, that failure is thrown instead. */
    void print(SyncReport report) {
        boolean json = first.isOn(SyncOptions.JSON);
        if (oneSync) {
            if (report.failure() != null && report.tables().isEmpty()) {
                throw report.failure();
            }
            SummaryText summary = new SummaryText(terminal, new NextCommands(terminal.command(), first));
            if (json) {
                summary.printFailures(report);
            } else {
                summary.print(report);
            }
        } else if (!json && !report.tables().isEmpty() && !first.isOn(SyncOptions.DRY_RUN)) {
            terminal.print("In all, " + report.headline());
        }
        if (json) {
            ObjectNode result = ReportJson.of(report);
            terminal.print(reruns.isEmpty() ? result : result.put("rerun", String.join("; ", reruns)));
        }
    }

    /** Prints what a dry run has found. */
    void print(List<TablePreview> previews) {
        if (first.isOn(SyncOptions.JSON)) {
            terminal.print(ReportJson.of(previews));
        } else {
            new PreviewText(terminal).print(previews);
        }
    }
}
