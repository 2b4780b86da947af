package dev.landfall.tablesync.task;

import dev.landfall.core.error.LandfallException;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.run.DryRun;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.tablesync.job.TableSyncJob;
import java.util.List;
import java.util.UUID;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.ExitCodeEvent;
import org.springframework.boot.ExitCodeGenerator;
import org.springframework.cloud.task.listener.TaskExecutionListener;
import org.springframework.cloud.task.repository.TaskExecution;
import org.springframework.context.ApplicationEventPublisher;

/** Starts the job, prints its result, and gives the task the command line's exit code. */
final class TaskLaunch implements ApplicationRunner, ExitCodeGenerator, TaskExecutionListener {
    private final JobOperator operator;
    private final Job job;
    private final SyncRun run;
    private final Options options;
    private final ApplicationEventPublisher events;
    private int exitCode = 1;
    private String message = "";

    TaskLaunch(JobOperator operator, Job job, SyncRun run, Options options, ApplicationEventPublisher events) {
        this.events = events;
        this.operator = operator;
        this.job = job;
        this.run = run;
        this.options = options;
    }

    @Override
    public void run(ApplicationArguments arguments) throws JobExecutionException {
        if (options.isOn(SyncOptions.DRY_RUN)) {
            preview();
        } else {
            sync();
        }
        // The task is recorded as soon as the runners end, before Boot asks for the exit code.
        events.publishEvent(new ExitCodeEvent(this, exitCode));
    }

    private void sync() throws JobExecutionException {
        // Each launch is a job instance of its own; the ledger knows what an earlier one left.
        operator.start(
                job,
                new JobParametersBuilder()
                        .addString("launch", UUID.randomUUID().toString())
                        .toJobParameters());
        SyncReport report = run.report();
        exitCode = report.exitCode();
        message = TableSyncJob.describe(report);
        System.out.println(options.isOn(SyncOptions.JSON) ? ReportJson.of(report) : message);
        Webhook.of(options, System.err::println).ended(report);
    }

    private void preview() {
        try {
            List<TablePreview> previews = DryRun.preview(options, System.err::println);
            exitCode = SyncReport.of(previews).exitCode();
            message = "A dry run: nothing was changed. The plan is in the log.";
            System.out.println(ReportJson.of(previews).toPrettyString());
        } catch (LandfallException e) {
            exitCode = e.kind().exitCode();
            message = e.getMessage();
            System.err.println(message);
        }
    }

    @Override
    public void onTaskEnd(TaskExecution task) {
        task.setExitMessage(message);
    }

    @Override
    public int getExitCode() {
        return exitCode;
    }
}
