package dev.landfall.tablesync.job;

import dev.landfall.core.error.LandfallException;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.SyncRun;
import java.util.Collection;
import java.util.Optional;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.partition.PartitionHandler;
import org.springframework.batch.core.partition.StepExecutionSplitter;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.StepExecution;

/**
 * Runs each split as a step, a few at a time and in the plan's order. It passes over Batch's splitter, which would skip
 * splits by what the job repository remembers.
 */
final class SplitHandler implements PartitionHandler {
    private static final int MAX_STEP_NAME = 100;

    private final JobRepository repository;
    private final SyncRun run;

    SplitHandler(JobRepository repository, SyncRun run) {
        this.repository = repository;
        this.run = run;
    }

    @Override
    public Collection<StepExecution> handle(StepExecutionSplitter splitter, StepExecution manager) {
        JobExecution job = manager.getJobExecution();
        return run.copy(run.splits(), task -> execute(task, job)).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<StepExecution> execute(SplitTask task, JobExecution job) {
        if (task.table().failure() != null || job.isStopping()) {
            return Optional.empty();
        }
        StepExecution execution;
        synchronized (this) {
            execution = repository.createStepExecution(name(task), job);
        }
        try {
            SplitStep.create(repository, task, execution).execute(execution);
        } catch (JobInterruptedException e) {
            execution.addFailureException(e);
        }
        if (job.isStopping()) {
            run.stop(TableSyncJob.STOPPED);
        }
        for (Throwable failure : execution.getFailureExceptions()) {
            task.table().fail(failure);
            // The exit message would otherwise be a stack trace.
            execution.setExitStatus(new ExitStatus(
                    execution.getExitStatus().getExitCode(),
                    failure instanceof JobInterruptedException
                            ? TableSyncJob.STOPPED
                            : LandfallException.from(failure).getMessage()));
            execution.setWriteCount(0);
            repository.update(execution);
        }
        return Optional.of(execution);
    }

    private static String name(SplitTask task) {
        String table = "copy:" + task.load().target();
        String split = ":" + task.split().number();
        return table.substring(0, Math.min(table.length(), MAX_STEP_NAME - split.length())) + split;
    }
}
