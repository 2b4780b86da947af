package dev.landfall.tablesync.partition;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.util.Channels;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.SyncRun;
import dev.landfall.engine.run.TableState;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.partition.support.AbstractPartitionHandler;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;

/**
 * The base of the partition handlers. A subclass decides where splits are copied and how many at once, which is all that
 * differs between local threads and a cluster. This class gives a step's failure to the step's table, so that one table
 * stops no other.
 */
public abstract class SplitPartitionHandler extends AbstractPartitionHandler {
    /** A split, and the execution in which the job repository records its copy. */
    protected record Partition(SplitTask task, StepExecution execution) {}

    protected final JobRepository repository;
    protected final SyncRun run;
    private final SplitPartitioner partitioner;

    protected SplitPartitionHandler(JobRepository repository, SyncRun run, SplitPartitioner partitioner) {
        this.repository = repository;
        this.run = run;
        this.partitioner = partitioner;
    }

    /** Fails if this handler could not copy anything. It is called before each planning, so that nothing is locked or staged in vain. */
    public void checkReady() {}

    /** Passes each partition to {@link #execute}, starting them in order, and returns when all have ended. */
    protected abstract void copy(List<Partition> partitions);

    @Override
    protected final Set<StepExecution> doHandle(StepExecution manager, Set<StepExecution> executions) {
        List<Partition> partitions = executions.stream()
                .map(execution -> new Partition(partitioner.taskOf(execution.getExecutionContext()), execution))
                .toList();
        try {
            copy(partitions);
            // A stopped step in the result would stop the whole job, before the other tables had been published.
            return executions.stream()
                    .filter(execution -> !isUnstarted(execution))
                    .collect(Collectors.toSet());
        } finally {
            Channels.each(
                    run.channels(),
                    partitions.stream()
                            .filter(partition -> isUnstarted(partition.execution()))
                            .toList(),
                    this::recordUnstarted);
        }
    }

    private static boolean isUnstarted(StepExecution execution) {
        return execution.getStatus() == BatchStatus.STARTING;
    }

    /** Executes a partition's step on this thread, and returns true; or returns false if its table has failed or the job is stopping. */
    protected final boolean execute(Partition partition, Supplier<Step> step) {
        StepExecution execution = partition.execution();
        TableState table = partition.task().table();
        JobExecution job = execution.getJobExecution();
        if (table.failure() != null || job.isStopping()) {
            return false;
        }
        try {
            step.get().execute(execution);
        } catch (JobInterruptedException e) {
            execution.addFailureException(e);
        }
        if (job.isStopping()) {
            run.stop(SyncRun.STOPPED);
        }
        for (Throwable failure : execution.getFailureExceptions()) {
            table.fail(failure);
            // The exit message would otherwise be a stack trace.
            execution.setExitStatus(new ExitStatus(
                    execution.getExitStatus().getExitCode(),
                    failure instanceof JobInterruptedException
                            ? SyncRun.STOPPED
                            : LandfallException.from(failure).getMessage()));
            execution.setWriteCount(0);
            repository.update(execution);
        }
        return true;
    }

    /** Ends the execution of a step that never ran. The dashboard would otherwise show it as starting for ever. */
    private void recordUnstarted(Partition partition) {
        StepExecution execution = partition.execution();
        LandfallException failure = partition.task().table().failure();
        execution.setStatus(BatchStatus.STOPPED);
        execution.setExitStatus(
                ExitStatus.STOPPED.addExitDescription(failure == null ? SyncRun.STOPPED : failure.getMessage()));
        LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault());
        execution.setStartTime(now);
        execution.setEndTime(now);
        repository.update(execution);
    }
}
