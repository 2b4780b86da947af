package dev.landfall.tablesync.partition;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.dispatch.OfferedSplit;
import dev.landfall.engine.dispatch.SplitDispatcher;
import dev.landfall.engine.run.SplitTask;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;

/**
 * The step of a split that a worker in another process copies. It offers the split to the workers, waits for its
 * commit, and saves the worker's counts each second.
 */
public final class RemoteSplitStep {
    private static final Duration SAVE_EVERY = Duration.ofSeconds(1);

    private final SplitTask task;
    private final StepExecution execution;
    private final SplitDispatcher dispatcher;
    private @Nullable OfferedSplit split;

    private RemoteSplitStep(SplitTask task, StepExecution execution, SplitDispatcher dispatcher) {
        this.task = task;
        this.execution = execution;
        this.dispatcher = dispatcher;
    }

    public static Step create(
            JobRepository repository, SplitTask task, StepExecution execution, SplitDispatcher dispatcher) {
        RemoteSplitStep step = new RemoteSplitStep(task, execution, dispatcher);
        return new StepBuilder(execution.getStepName(), repository)
                .tasklet((contribution, context) -> step.watch())
                .build();
    }

    private RepeatStatus watch() throws InterruptedException {
        if (split == null) {
            split = dispatcher.offer(task);
        }
        try {
            return RepeatStatus.continueIf(!split.awaitCommit(SAVE_EVERY));
        } finally {
            RowCounts counts = split.counts();
            execution.setReadCount(counts.read());
            execution.setWriteCount(counts.written());
            execution.setFilterCount(counts.filtered());
            execution.setWriteSkipCount(counts.rejected());
        }
    }
}
