package dev.landfall.connector.row;

import dev.landfall.connector.schema.TableSchema;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Joins batches of any size into full ones, and numbers their rows and rejects anew from 1. */
public final class Repacking {
    private final RowBatchBuilder out;
    private int zeroDates;
    private Filtered filtered = Filtered.NONE;

    private Repacking(TableSchema schema) {
        this.out = new RowBatchBuilder(schema);
    }

    public static void repack(TableSchema schema, Stream<RowBatch> batches, Consumer<RowBatch> each) {
        Repacking joined = new Repacking(schema);
        batches.forEachOrdered(batch -> {
            joined.add(batch);
            if (joined.out.isFull()) {
                each.accept(joined.take());
            }
        });
        if (!joined.out.isEmpty() || joined.filtered.total() > 0) {
            each.accept(joined.take());
        }
    }

    private void add(RowBatch batch) {
        for (int row = 0; row < batch.size(); row++) {
            out.addRow(batch, row);
        }
        for (Reject reject : batch.rejects()) {
            out.beginRow();
            out.rejectRow(new Reject(out.position(), reject.key(), reject.column(), reject.reason(), reject.row()));
        }
        zeroDates += batch.zeroDates();
        filtered = filtered.plus(batch.filtered());
    }

    private RowBatch take() {
        RowBatch batch = out.build().withCounts(zeroDates, filtered);
        zeroDates = 0;
        filtered = Filtered.NONE;
        return batch;
    }
}
