package dev.landfall.tablesync.task;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.alert.Webhook;
import dev.landfall.engine.app.AppArguments;
import dev.landfall.engine.export.Export;
import dev.landfall.engine.export.ExportRules;
import dev.landfall.engine.report.ReportJson;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TablePreview;
import dev.landfall.engine.run.DryRun;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.jobs.JobRun;
import dev.landfall.jobs.Launch;
import dev.landfall.tablesync.job.ExportJob;
import dev.landfall.tablesync.job.TableSyncJob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.ExitCodeEvent;
import org.springframework.boot.ExitCodeGenerator;
import org.springframework.cloud.task.listener.TaskExecutionListener;
import org.springframework.cloud.task.repository.TaskExecution;
import org.springframework.context.ApplicationContext;
import org.springframework.stereotype.Component;

/** Starts or restarts the job, prints its result, and gives the task the command line's exit code. */
@Component
final class TaskLaunch implements ApplicationRunner, ExitCodeGenerator, TaskExecutionListener {
    /** Data Flow hands a launch's properties on to every later launch, where these would do harm. */
    private static final List<Option<?>> ONE_OFF = List.of(CursorOptions.START_FROM, SyncOptions.TAKE_OVER);

    private final AppArguments given;
    private final JobRepository repository;
    private final JobHistory history;
    private final StopRequest stop;
    private final ApplicationContext context;
    private final List<String> message = new ArrayList<>();
    private @Nullable TaskExecution execution;
    private long firstInstance = Long.MAX_VALUE;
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
            steps.forEach(step -> TaskArguments.check(step.options()));
            JobRun job = new JobRun(steps, TaskLaunch::log);
            exitCode = first.isOn(SyncOptions.DRY_RUN)
                    ? preview(steps)
                    : conclude(job.run(options -> sync(options, job)), first, webhook);
        } catch (RuntimeException e) {
            LandfallException failure = LandfallException.from(e);
            exitCode = failure.kind().exitCode();
            tell(failure.getMessage());
            webhook.ended(SyncReport.failed(failure));
        }
        // The task is recorded as soon as the runners end, before Boot asks for the exit code.
        context.publishEvent(new ExitCodeEvent(this, exitCode));
    }

    /** Each sync is a Batch job. A restart continues its instance with the first. */
    private SyncReport sync(Options typed, JobRun whole) {
        Optional<String> launch = given.jobParameter(JobHistory.LAUNCH).filter(id -> firstInstance == Long.MAX_VALUE);
        Optional<JobExecution> restarted = launch.flatMap(history::reopen);
        JobParametersBuilder parameters = JobHistory.parameters(
                restarted.isPresent() ? launch.orElseThrow() : UUID.randomUUID().toString());
        Options options = withoutCarriedOver(
                typed, restarted.map(job -> job.getJobInstance().getId()).orElse(firstInstance), parameters);
        JobExecutionListener link = history.linkTo(requireNonNull(execution));

        if (ExportRules.isExport(options)) {
            Export export = new Export(options, TaskLaunch::log);
            StopWatcher watcher =
                    new StopWatcher(repository, history, stop, ExportJob.STOPPED, export::stop, export::report);
            start(ExportJob.create(repository, export, link, watcher), parameters, whole);
            return export.report();
        }
        try (SyncRun run = new SyncRun(options, TaskLaunch::log)) {
            StopWatcher watcher = new StopWatcher(repository, history, stop, SyncRun.STOPPED, run::stop, run::report);
            start(TableSyncJob.create(repository, run, link, watcher), parameters, whole);
            return run.report();
        }
    }

    private void start(Job job, JobParametersBuilder parameters, JobRun whole) {
        try {
            JobExecution ended = context.getBean(JobOperator.class).start(job, parameters.toJobParameters());
            firstInstance = Math.min(firstInstance, ended.getJobInstance().getId());
            if (ended.getStatus() == BatchStatus.STOPPED) {
                whole.stop();
            }
        } catch (JobExecutionException e) {
            throw LandfallException.from(e);
        }
    }

    private int conclude(SyncReport report, Options options, Webhook webhook) {
        String outcome = TableSyncJob.describe(report);
        message.add(0, outcome);
        System.out.println(options.isOn(SyncOptions.JSON) ? ReportJson.of(report) : outcome);
        webhook.ended(report);
        return report.exitCode();
    }

    /** Notes each one-off property among the job's parameters, and drops those that the launch before had too. */
    private Options withoutCarriedOver(Options typed, long instance, JobParametersBuilder parameters) {
        Options options = typed;
        for (Option<?> option : ONE_OFF) {
            if (typed.has(option) && given.isProperty(option)) {
                String value = String.join(" ", typed.typed(option));
                parameters.addString(option.name(), value, false);
                if (value.equals(
                        history.before(requireNonNull(execution), instance).getString(option.name()))) {
                    options = options.with(option, List.of());
                    tell(option + " was left over from an earlier launch, and was ignored. To use it again, give it as"
                            + " an argument.");
                }
            }
        }
        return options;
    }

    private int preview(List<Launch.Step> steps) {
        List<TablePreview> previews = steps.stream()
                .map(Launch.Step::options)
                .flatMap(options -> (ExportRules.isExport(options)
                                ? new Export(options, TaskLaunch::log).preview()
                                : DryRun.preview(options, TaskLaunch::log))
                        .stream())
                .toList();
        System.out.println(ReportJson.of(previews).toPrettyString());
        tell("A dry run: nothing was changed. The plan is in the log.");
        return SyncReport.of(previews).exitCode();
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
