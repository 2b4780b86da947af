package dev.landfall.tablesync.job;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.Channels;
import dev.landfall.engine.dispatch.SplitDispatcher;
import dev.landfall.engine.options.FlinkOptions;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.tablesync.flink.FlinkEngine;
import dev.landfall.tablesync.flink.FlinkJob;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.partition.PartitionHandler;
import org.springframework.batch.core.partition.StepExecutionSplitter;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;

/**
 * Runs each split as a step, a few at a time and in the plan's order: here, or on a Flink cluster. It passes over Batch's splitter, which would skip
 * splits by what the job repository remembers.
 */
final class SplitHandler implements PartitionHandler {
    private static final int MAX_STEP_NAME = 100;

    private final JobRepository repository;
    private final SyncRun run;

    private @Nullable FlinkEngine flink;

    SplitHandler(JobRepository repository, SyncRun run) {
        this.repository = repository;
        this.run = run;
    }

    /** Comes before planning. */
    void prepare() {
        if (flink == null && FlinkOptions.isOn(run.options())) {
            flink = new FlinkEngine(run);
        }
    }

    @Override
    public Collection<StepExecution> handle(StepExecutionSplitter splitter, StepExecution manager) {
        JobExecution job = manager.getJobExecution();
        List<Optional<StepExecution>> steps =
                flink == null ? run.copy(run.splits(), task -> execute(task, job, null)) : executeOn(flink, job);
        return steps.stream().flatMap(Optional::stream).toList();
    }

    private List<Optional<StepExecution>> executeOn(FlinkEngine cluster, JobExecution job) {
        if (!run.isPlanned()) {
            return List.of();
        }
        List<SplitTask> splits = run.splits();
        try {
            cluster.cancelAbandoned();
            if (splits.isEmpty()) {
                return List.of();
            }
            try (FlinkJob workers = cluster.start(splits)) {
                SplitDispatcher dispatcher = workers.dispatcher();
                List<Optional<StepExecution>> steps =
                        Channels.map(dispatcher.workers(), splits, task -> execute(task, job, dispatcher));
                if (run.isPlanned()) {
                    workers.finish();
                }
                return steps;
            }
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                run.failCopies(e);
            } else {
                run.stop(e);
            }
            throw e;
        }
    }

    private Optional<StepExecution> execute(SplitTask task, JobExecution job, @Nullable SplitDispatcher dispatcher) {
        if (task.table().failure() != null || job.isStopping()) {
            if (dispatcher != null) {
                dispatcher.passOver();
            }
            return Optional.empty();
        }
        StepExecution execution;
        synchronized (this) {
            execution = repository.createStepExecution(name(task), job);
        }
        try {
            Step step = dispatcher == null
                    ? SplitStep.create(repository, task, execution)
                    : OfferedStep.create(repository, task, execution, dispatcher);
            step.execute(execution);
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
