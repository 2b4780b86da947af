package dev.landfall.connector.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.stream.IntStream;

/** The selected rows of one table, ready to be split and read. Thread-safe. */
public interface Scan {
    /** The model of the rows that will be read. */
    TableSchema schema();

    /** What the user should know about this read, each a sentence for the summary. */
    default List<String> notes() {
        return List.of();
    }

    /** Narrows the rows to those that may be new or changed, and works out where the next such read starts. */
    default CursorScan since(Cursor cursor) {
        throw LandfallException.usage(schema().path() + " is read whole, so it can have no --cursor.");
    }

    /** Divides the rows so that each is in exactly one split. There is always at least one split. */
    default SplitPlan split(SplitHints hints) {
        return new SplitPlan(List.of(new Split(1, "", "all rows")), false, 0);
    }

    /**
     * Whether the splits of an earlier, resumable plan would now all be read as of one moment.
     *
     * @param apart whether they would be read in different processes
     */
    default boolean canResume(boolean apart) {
        return true;
    }

    /** Starts reading a split. One from a resumable plan may have been made by another process. */
    SplitReader open(Split split);

    /** What another process needs to open this read's splits. It fixes the moment, as opening a split does. */
    default ScanState handOver() {
        throw LandfallException.usage(schema().path() + " can be read only by the process that plans it.");
    }

    /** The read that another process has handed over, given that this is the whole read of the same selection. */
    default Scan takeOver(ScanState handover) {
        throw new UnsupportedOperationException(schema().path() + " cannot have been handed over");
    }

    /** A few of the rows, for showing. */
    default RowBatch sample(int rows) {
        RowBatchBuilder some = new RowBatchBuilder(schema());
        try (SplitReader reader =
                open(split(new SplitHints(1, 1, null)).splits().get(0))) {
            RowBatch batch = reader.next();
            if (batch != null) {
                IntStream.range(0, Math.min(rows, batch.size())).forEach(row -> some.addRow(batch, row));
                batch.rejects().stream().limit(rows).forEach(some::rejectRow);
            }
        }
        return some.build();
    }
}
