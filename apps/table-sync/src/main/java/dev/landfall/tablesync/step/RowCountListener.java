package dev.landfall.tablesync.step;

import dev.landfall.connector.row.RowCounts;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.ExitStatus;
import org.springframework.batch.core.listener.StepExecutionListener;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStream;

/** Makes a step's read, write and filter counts those of rows. Left to itself, Batch would count batches. */
record RowCountListener(StepExecution step, Supplier<RowCounts> counts) implements ItemStream, StepExecutionListener {
    /** Batch calls this after it has counted a chunk's items, and before it saves the counts. */
    @Override
    public void update(ExecutionContext context) {
        RowCounts rows = counts.get();
        step.setReadCount(rows.read());
        step.setWriteCount(rows.written());
        step.setFilterCount(rows.filtered());
    }

    @Override
    public @Nullable ExitStatus afterStep(StepExecution ended) {
        update(ended.getExecutionContext());
        return null;
    }
}
