package dev.landfall.tablesync.step;

import dev.landfall.connector.row.RowBatch;
import org.springframework.batch.infrastructure.item.ItemProcessor;

/** Applies the user's transforms to a batch, and converts its good rows to the table's columns and types. */
record SplitItemProcessor(SplitItemReader reader) implements ItemProcessor<RowBatch, RowBatch> {
    @Override
    public RowBatch process(RowBatch batch) {
        return reader.splitCopy().process(batch);
    }
}
