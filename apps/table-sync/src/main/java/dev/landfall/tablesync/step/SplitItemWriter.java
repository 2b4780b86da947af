package dev.landfall.tablesync.step;

import dev.landfall.connector.row.RowBatch;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamWriter;

/** Stages a split's rows in the target. The whole split commits once, after its last row, and not with each chunk. */
record SplitItemWriter(SplitItemReader reader) implements ItemStreamWriter<RowBatch> {
    @Override
    public void write(Chunk<? extends RowBatch> chunk) {
        chunk.forEach(reader.splitCopy()::write);
    }

    /**
     * Batch calls this after every chunk, including the empty one in which the reader finds its end. A failure here fails
     * the step, which a failure in {@code close} would not.
     */
    @Override
    public void update(ExecutionContext context) {
        if (reader.isExhausted()) {
            reader.splitCopy().prepare();
        }
    }
}
