package dev.landfall.tablesync.task;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.app.AppArguments;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.jobs.JobPreview;
import dev.landfall.jobs.JobRun;
import dev.landfall.jobs.JobService;
import dev.landfall.jobs.Launch;
import dev.landfall.tablesync.job.TableSyncJob;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.ExitCodeEvent;
import org.springframework.boot.ExitCodeGenerator;
import org.springframework.cloud.task.listener.TaskExecutionListener;
import org.springframework.cloud.task.repository.TaskExecution;
import org.springframework.context.ApplicationContext;
import org.springframework.stereotype.Component;

/** Runs the launch's job through the {@link JobService}, prints its result, and gives the task the command line's exit code. */
@Component
final class TaskLaunch implements ApplicationRunner, ExitCodeGenerator, TaskExecutionListener {

    private final AppArguments given;
    private final JobRepository repository;
    private final JobHistory history;
    private final StopRequest stop;
    private final ApplicationContext context;
    private final List<String> message = new ArrayList<>();
    private @Nullable TaskExecution execution;

    private int exitCode = LandfallException.Kind.FAILED.exitCode();

    TaskLaunch(
            AppArguments given,
            JobRepository repository,
            JobHistory history,
            StopRequest stop,
            ApplicationContext context) {
        this.given = given;
        this.repository = repository;
        this.history = history;
        this.stop = stop;
        this.context = context;
    }

    @Override
    public void onTaskStartup(TaskExecution task) {
        execution = task;
    }

    @Override
    public void run(ApplicationArguments stored) {
        Webhook webhook = Webhook.NONE;
        try {
            List<Launch.Step> steps = TaskArguments.parse(given);
            Options first = steps.get(0).options();
            webhook = Webhook.of(first, System.err::println);
            TaskArguments.check(steps);
            TaskRunner runner = new TaskRunner(
                    given,
                    requireNonNull(execution),
                    repository,
                    () -> context.getBean(JobOperator.class),
                    history,
                    stop);
            JobService service = new JobService(runner);
            if (first.isOn(SyncOptions.DRY_RUN)) {
                exitCode = show(service.preview(steps, UnaryOperator.identity(), TaskLaunch::log));
            } else {
                JobRun job = service.start(steps, options -> runner.prepare(options, this::tell), TaskLaunch::log);
                stop.whenMade(() -> service.stop(job));
                exitCode = conclude(job.await(), first, webhook);
            }
        } catch (RuntimeException e) {
            LandfallException failure = LandfallException.from(e);
            exitCode = failure.kind().exitCode();
            tell(failure.getMessage());
            webhook.ended(SyncReport.failed(failure));
        }
        // The task is recorded as soon as the runners end, before Boot asks for the exit code.
        context.publishEvent(new ExitCodeEvent(this, exitCode));
    }

    private int conclude(SyncReport report, Options options, Webhook webhook) {
        String outcome = TableSyncJob.describe(report);
        message.add(0, outcome);
        System.out.println(options.isOn(SyncOptions.JSON) ? ReportJson.of(report) : outcome);
        webhook.ended(report);
        return report.exitCode();
    }

    private int show(JobPreview preview) {
        LandfallException failure = preview.report().failure();
        if (failure != null) {
            throw failure;
        }
        System.out.println(ReportJson.of(preview.tables()).toPrettyString());
        tell("A dry run: nothing was changed. The plan is in the log.");
        return preview.report().exitCode();
    }

    private void tell(String line) {
        message.add(line);
        log(line);
    }

    private static void log(String line) {
        System.err.println(line);
    }

    @Override
    public void onTaskEnd(TaskExecution task) {
        task.setExitMessage(String.join("\n", message));
    }

    @Override
    public int getExitCode() {
        return exitCode;
    }
}
