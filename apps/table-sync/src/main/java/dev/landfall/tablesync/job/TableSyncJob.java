package dev.landfall.tablesync.job;

import static java.util.stream.Collectors.joining;

import dev.landfall.engine.report.GoneTable;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.SyncRun;
import java.util.Map;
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
 * Plan, copy, publish; and round again while a lost connection is worth another try. Every step runs at every launch:
 * the job repository only reports, and the ledger decides what is left to do.
 */
public final class TableSyncJob {
    public static final String NAME = "table-sync";
    public static final String STOPPED = "The run was stopped. What it had copied is kept for a restart.";

    private static final String RETRY = "RETRY";

    private TableSyncJob() {}

    /** The listeners hear of the job's end before its exit message is written. */
    public static Job create(JobRepository repository, SyncRun run, JobExecutionListener... listeners) {
        SplitHandler splits = new SplitHandler(repository, run);
        Step plan = step("plan", repository, () -> {
            splits.prepare();
            run.plan();
        });
        Step copy = new StepBuilder("copy", repository)
                .allowStartIfComplete(true)
                .partitioner("copy", gridSize -> Map.of())
                .partitionHandler(splits)
                .build();
        Step publish = step("publish", repository, run::publish);
        JobExecutionDecider outcome = (job, step) -> decide(run);
        JobBuilder builder = new JobBuilder(NAME, repository).listener(new JobExecutionListener() {
            @Override
            public void afterJob(JobExecution execution) {
                for (StepExecution step : execution.getStepExecutions()) {
                    if (step.getStepName().equals(plan.getName())
                            || step.getStepName().equals(publish.getName())) {
                        step.getFailureExceptions().stream()
                                .filter(failure -> !(failure instanceof JobInterruptedException))
                                .forEach(run::fail);
                    }
                }
                String code = execution.getExitStatus().getExitCode();
                execution.setExitStatus(new ExitStatus(code, describe(run.report())));
            }
        });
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

    /** Runs the job to its end with no repository to report to, and returns Batch's record of it. */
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

    /** Copies one split of another process's run, likewise. A failure goes to the split's table. */
    public static void copyAlone(SplitTask task) {
        JobRepository repository = new ResourcelessJobRepository();
        StepExecution execution = repository.createStepExecution("copy", begin(repository));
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

    private static Step step(String name, JobRepository repository, Runnable work) {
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

    /** The job's exit message. */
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
