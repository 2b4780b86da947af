package dev.landfall.tablesync.job;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.run.SplitCopy;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.write.SplitPipeline;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.core.step.skip.SkipPolicy;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;

/**
 * The reader, processor and writer of one split. An item is a batch of rows, which bounds a chunk in bytes and spares
 * each row Batch's own cost; the step's counts are put right to be rows. All three put their dirty rows to the skip policy
 * themselves, so Batch never falls back to writing one item a transaction.
 */
final class SplitStep implements ItemStream, StepExecutionListener {
    /** Some rows, or none to mark the end of the split. */
    private record Item(@Nullable RowBatch rows) {}

    private final SplitTask task;
    private final StepExecution execution;
    private final SkipPolicy skipPolicy;
    private @Nullable SplitCopy copy;
    private boolean ended;

    private SplitStep(SplitTask task, StepExecution execution) {
        this.task = task;
        this.execution = execution;
        this.skipPolicy = new RejectSkipPolicy(task.table().limit());
    }

    static Step create(JobRepository repository, SplitTask task, StepExecution execution) {
        SplitStep split = new SplitStep(task, execution);
        return new ChunkOrientedStepBuilder<Item, Item>(execution.getStepName(), repository, 1)
                .reader(split::read).processor(split::process).writer(split::write).stream(split)
                        .listener(split)
                        .build();
    }

    @Override
    public void open(ExecutionContext context) {
        context.putString("bounds", task.split().description());
        copy = task.open(this::skip);
    }

    private @Nullable Item read() {
        if (ended) {
            return null;
        }

        RowBatch rows = copy().read();
        ended = rows == null;

        return new Item(rows);
    }

    private Item process(Item item) {
        if (item.rows() == null) {
            return item;
        }
        return new Item(copy().process(item.rows()));
    }

    private void write(Chunk<? extends Item> chunk) {
        for (Item item : chunk) {
            if (item.rows() == null) {
                copy().commit();
            } else {
                copy().write(item.rows());
            }
        }
    }

    /** A row that may not be skipped is still stored; the split stops at its next read. */
    private void skip(SplitPipeline.Stage stage, Reject reject) {
        switch (stage) {
            case READ -> execution.setReadSkipCount(execution.getReadSkipCount() + 1);
            case PROCESS -> execution.setProcessSkipCount(execution.getProcessSkipCount() + 1);
            case WRITE -> execution.setWriteSkipCount(execution.getWriteSkipCount() + 1);
        }
        if (!skipPolicy.shouldSkip(new DirtyRowException(reject), task.table().countReject())) {
            task.table().passLimit();
        }
    }

    /** Batch calls this after it has counted a chunk's items, and before it saves the counts. */
    @Override
    public void update(ExecutionContext context) {
        RowCounts counts = copy == null ? RowCounts.NONE : copy.counts();
        execution.setReadCount(counts.read());
        execution.setWriteCount(counts.written());
        execution.setFilterCount(counts.filtered());
    }

    @Override
    public @Nullable ExitStatus afterStep(StepExecution step) {
        update(step.getExecutionContext());
        return null;
    }

    @Override
    public void close() {
        if (copy != null) {
            copy.close();
        }
    }

    private SplitCopy copy() {
        return requireNonNull(copy);
    }
}
