package dev.landfall.tablesync.job;

import static java.util.stream.Collectors.joining;

import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.report.GoneTable;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.tablesync.flink.FlinkPartitionHandler;
import dev.landfall.tablesync.partition.FreshStepExecutionSplitter;
import dev.landfall.tablesync.partition.LocalPartitionHandler;
import dev.landfall.tablesync.partition.SplitPartitionHandler;
import dev.landfall.tablesync.partition.SplitPartitioner;
import dev.landfall.tablesync.step.SplitStep;
import java.util.stream.Stream;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.flow.FlowExecutionStatus;
import org.springframework.batch.core.job.flow.JobExecutionDecider;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.listener.JobExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/**
 * The Spring Batch job of one sync. Its steps are {@code plan}, the partitioned {@code copy}, and {@code publish}, and they
 * are repeated while a lost connection is worth another attempt. Every step runs at every launch, because the job
 * repository only reports. The ledger decides what is left to do.
 */
public final class TableSyncJob {
    public static final String NAME = "table-sync";

    private static final String PLAN = "plan";
    private static final String COPY = "copy";
    private static final String PUBLISH = "publish";
    private static final String RETRY = "RETRY";

    private TableSyncJob() {}

    /** Builds the job. The given listeners hear of its end before its exit message is written. */
    public static Job create(JobRepository repository, SyncRun run, JobExecutionListener... listeners) {
        SplitPartitioner partitioner = new SplitPartitioner(run);
        SplitPartitionHandler handler = FlinkOptions.isOn(run.options())
                ? new FlinkPartitionHandler(repository, run, partitioner)
                : new LocalPartitionHandler(repository, run, partitioner);
        Step plan = tasklet(PLAN, repository, () -> {
            handler.checkReady();
            run.plan();
        });
        Step copy = new StepBuilder(COPY, repository)
                .allowStartIfComplete(true)
                .partitioner(COPY, partitioner)
                .splitter(new FreshStepExecutionSplitter(repository, COPY, partitioner))
                .partitionHandler(handler)
                .build();
        Step publish = tasklet(PUBLISH, repository, run::publish);
        JobExecutionDecider outcome = (job, step) -> decide(run);
        JobBuilder builder = new JobBuilder(NAME, repository).listener(new ExitMessageListener(run));
        Stream.of(listeners).forEach(builder::listener);
        return builder.flow(plan)
                .next(copy)
                .on("*")
                .to(publish)
                .next(outcome)
                .on(RETRY)
                .to(plan)
                .from(outcome)
                .on(FlowExecutionStatus.FAILED.getName())
                .fail()
                .from(outcome)
                .on("*")
                .end()
                .end()
                .build();
    }

    /** Runs the job to its end without a job repository, as the command line does, and returns Batch's record of it. */
    public static JobExecution runAlone(SyncRun run) {
        JobRepository repository = new ResourcelessJobRepository();
        JobExecution execution = begin(repository);
        try {
            create(repository, run).execute(execution);
        } catch (JobInterruptedException e) {
            run.fail(e);
        }
        return execution;
    }

    /** Runs the step of one split without a job repository, as a worker on a cluster does. A failure goes to the split's table. */
    public static void copyAlone(SplitTask task) {
        JobRepository repository = new ResourcelessJobRepository();
        StepExecution execution = repository.createStepExecution(COPY, begin(repository));
        try {
            SplitStep.create(repository, task, execution).execute(execution);
        } catch (JobInterruptedException e) {
            execution.addFailureException(e);
        }
        execution.getFailureExceptions().forEach(task.table()::fail);
    }

    private static JobExecution begin(JobRepository repository) {
        JobParameters none = new JobParameters();
        return repository.createJobExecution(repository.createJobInstance(NAME, none), none, new ExecutionContext());
    }

    private static Step tasklet(String name, JobRepository repository, Runnable work) {
        return new StepBuilder(name, repository)
                .allowStartIfComplete(true)
                .tasklet((contribution, context) -> {
                    work.run();
                    return RepeatStatus.FINISHED;
                })
                .build();
    }

    private static FlowExecutionStatus decide(SyncRun run) {
        try {
            if (run.awaitRetry()) {
                return new FlowExecutionStatus(RETRY);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return run.report().exitCode() == 0 ? FlowExecutionStatus.COMPLETED : FlowExecutionStatus.FAILED;
    }

    /** Gives the run any failure of the steps that belong to no one table, and makes the run's report the job's exit message. */
    private record ExitMessageListener(SyncRun run) implements JobExecutionListener {
        @Override
        public void afterJob(JobExecution job) {
            job.getStepExecutions().stream()
                    .filter(step -> step.getStepName().equals(PLAN)
                            || step.getStepName().equals(PUBLISH))
                    .flatMap(step -> step.getFailureExceptions().stream())
                    .filter(failure -> !(failure instanceof JobInterruptedException))
                    .forEach(run::fail);
            job.setExitStatus(new ExitStatus(job.getExitStatus().getExitCode(), describe(run.report())));
        }
    }

    /** Words a report as an exit message: the headline, and then a line for each table that needs attention. */
    public static String describe(SyncReport report) {
        return Stream.of(
                        Stream.concat(
                                        Stream.of(report.headline()),
                                        Stream.ofNullable(report.failure()).map(Throwable::getMessage))
                                .distinct(),
                        report.failedTables().stream().map(table -> table.target() + ": " + table.error()),
                        report.sourceGone().stream().map(GoneTable::message),
                        report.tables().stream()
                                .flatMap(table ->
                                        table.rejectsNote().map(note -> table.target() + ": " + note).stream()))
                .flatMap(lines -> lines)
                .collect(joining("\n"));
    }
}
