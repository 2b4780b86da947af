package dev.landfall.tablesync.step;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.engine.run.SplitTask;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.core.step.skip.SkipPolicy;

/**
 * Builds the chunk-oriented step that copies one split.
 *
 * <p>An item is a whole {@link RowBatch}, and a chunk is one item. That bounds a chunk in bytes, and spares each row
 * Batch's own overhead. The step is not fault-tolerant in Batch's sense, because Batch would skip a whole item, and would
 * find a bad one by writing the chunk again. The engine takes bad rows out of their batch instead, and {@link
 * RejectSkipListener} puts each of them to the skip policy.
 *
 * <p>After the last batch, {@link SplitItemWriter#update} prepares the split, which is the first phase of its commit.
 */
public final class SplitStep {
    private SplitStep() {}

    /** Builds a step that can be executed once, with the given execution. */
    public static Step create(JobRepository repository, SplitTask task, StepExecution execution) {
        SkipPolicy skipPolicy = new RejectSkipPolicy(task.table().limit());
        SplitItemReader reader = new SplitItemReader(task, new RejectSkipListener(skipPolicy, task.table(), execution));
        RowCountListener counts = new RowCountListener(execution, reader::counts);
        return new ChunkOrientedStepBuilder<RowBatch, RowBatch>(execution.getStepName(), repository, 1)
                .reader(reader).processor(new SplitItemProcessor(reader)).writer(new SplitItemWriter(reader)).stream(
                                counts)
                        .listener(counts)
                        .build();
    }
}
