package dev.landfall.tablesync.step;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.run.SplitCopy;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.write.SplitPipeline;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamReader;

/**
 * Reads the rows of one split from the source. It opens the split's {@link SplitCopy}, which the step's processor and
 * writer then share. It saves no position, because a split that was interrupted is copied again from its start.
 */
final class SplitItemReader implements ItemStreamReader<RowBatch> {
    private final SplitTask task;
    private final SplitPipeline.RejectListener rejects;
    private @Nullable SplitCopy copy;
    private boolean exhausted;

    SplitItemReader(SplitTask task, SplitPipeline.RejectListener rejects) {
        this.task = task;
        this.rejects = rejects;
    }

    @Override
    public void open(ExecutionContext context) {
        copy = task.open(rejects);
    }

    @Override
    public @Nullable RowBatch read() {
        RowBatch rows = splitCopy().read();
        exhausted = rows == null;
        return rows;
    }

    /** Whether the source has given its last row. */
    boolean isExhausted() {
        return exhausted;
    }

    SplitCopy splitCopy() {
        return requireNonNull(copy);
    }

    RowCounts counts() {
        return copy == null ? RowCounts.NONE : copy.counts();
    }

    @Override
    public void close() {
        if (copy != null) {
            copy.close();
        }
    }
}
