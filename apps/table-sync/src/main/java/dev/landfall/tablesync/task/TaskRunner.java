package dev.landfall.tablesync.task;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.engine.app.AppArguments;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.jobs.BoundedRunner;
import dev.landfall.tablesync.job.TableSyncJob;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobExecutionException;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.JobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.cloud.task.repository.TaskExecution;

/** Runs each sync of one launch as a Spring Batch job in the task's repository. A restart continues its job instance with the first sync. */
final class TaskRunner implements BoundedRunner {
    /** Data Flow hands a launch's properties on to every later launch, where these would do harm. */
    private static final List<Option<?>> ONE_OFF = List.of(CursorOptions.START_FROM, SyncOptions.TAKE_OVER);

    private final AppArguments given;
    private final TaskExecution task;
    private final JobRepository repository;
    private final Supplier<JobOperator> operator;
    private final JobHistory history;
    private final StopRequest stop;
    private JobParametersBuilder parameters = new JobParametersBuilder();
    private long firstInstance = Long.MAX_VALUE;

    TaskRunner(
            AppArguments given,
            TaskExecution task,
            JobRepository repository,
            Supplier<JobOperator> operator,
            JobHistory history,
            StopRequest stop) {
        this.given = given;
        this.task = task;
        this.repository = repository;
        this.operator = operator;
        this.history = history;
        this.stop = stop;
    }

    /** Chooses the job parameters of the sync that runs next, and returns its options without the one-off properties that the previous launch had too. */
    Options prepare(Options typed, Consumer<String> notices) {
        Optional<String> launch = given.jobParameter(JobHistory.LAUNCH).filter(id -> firstInstance == Long.MAX_VALUE);
        Optional<JobExecution> restarted = launch.flatMap(history::reopen);
        parameters = JobHistory.parameters(
                restarted.isPresent() ? launch.orElseThrow() : UUID.randomUUID().toString());
        long instance = restarted.map(job -> job.getJobInstance().getId()).orElse(firstInstance);
        Options options = typed;
        for (Option<?> option : ONE_OFF) {
            if (typed.has(option) && given.isProperty(option)) {
                String value = String.join(" ", typed.typed(option));
                parameters.addString(option.name(), value, false);
                if (value.equals(history.before(task, instance).getString(option.name()))) {
                    options = options.with(option, List.of());
                    notices.accept(
                            option
                                    + " was left over from an earlier launch, and was ignored. To use it again, give it as an argument.");
                }
            }
        }
        return options;
    }

    @Override
    public void run(SyncRun run) {
        Job job = TableSyncJob.create(
                repository, run, history.linkTo(task), new StopWatcher(repository, history, stop, run::report));
        try {
            JobExecution ended = operator.get().start(job, parameters.toJobParameters());
            firstInstance = Math.min(firstInstance, ended.getJobInstance().getId());
        } catch (JobExecutionException e) {
            throw LandfallException.from(e);
        }
    }
}
