package dev.landfall.engine.write;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.engine.overlap.OverlapFilter;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.target.StagedSplit;
import java.util.List;

/**
 * Takes the rows of one split into a target, and accounts for each of them as written, rejected or filtered. Every
 * batch goes through {@link #process} and then {@link #write}. After the last batch, {@link #prepare} makes the split
 * durable. Readers see its rows only once the load has been {@linkplain StagedLoad#publish published}.
 *
 * <p>One thread uses a pipeline. Closing it before {@link #prepare} leaves no entry in the ledger. What the target has
 * staged by then may remain until the load is published or aborted.
 */
public final class SplitPipeline implements AutoCloseable {
    /** Where a row was found to be a reject. */
    public enum Stage {
        /** The row was a reject already when its batch came in. */
        READ,
        /** The row does not fit the table's columns or their types. */
        PROCESS,
        /** The target refused the row. */
        WRITE
    }

    /** Hears of each reject once it has been stored. */
    public interface RejectListener {
        RejectListener NONE = (stage, reject) -> {};

        void rejected(Stage stage, Reject reject);
    }

    private final StagedSplit split;
    private final RejectListener listener;
    private long read;
    private long rejected;
    private long filtered;
    private long zeroDates;

    public SplitPipeline(StagedSplit split, RejectListener listener) {
        this.split = split;
        this.listener = listener;
    }

    /** Counts a batch of a source's rows, stores its rejects, and returns the good rows in the table's columns and types. */
    public RowBatch process(RowBatch batch, RowProcessor processor) {
        count(batch);
        store(Stage.READ, processor.rejectsOf(batch));
        RowProcessor.Processed processed = processor.process(batch);
        store(Stage.PROCESS, processed.rejects());
        return processed.rows();
    }

    /** Stands in for {@link #process} where the rows have the table's columns and types already. */
    RowBatch accept(RowBatch batch) {
        count(batch);
        store(Stage.READ, batch.rejects());
        return batch;
    }

    /** Counts and stores a reject that is in no batch. */
    void reject(Reject reject) {
        read++;
        store(Stage.READ, List.of(reject));
    }

    /** Hands processed rows to the target, and stores the rows that the target has refused so far. */
    public void write(RowBatch rows) {
        storeRefused(split.write(rows));
    }

    /** Stores what a filter has learnt from the split's rows. This follows the last batch. */
    public void remember(OverlapFilter filter) {
        filter.finish(split::remember);
    }

    /**
     * Waits for the target's answer on the remaining rows, and records the split and its rejects in the ledger.
     *
     * @param checksum that of the rows read, by which a resumed load tells whether the source still has them
     */
    public RowCounts prepare(long checksum) {
        storeRefused(split.flush());
        split.prepare(counts(), checksum);
        return counts();
    }

    /** Ends the split without its rows, and keeps the rejects found so far. This is for a table that has too many. */
    public void giveUp() {
        split.giveUp();
    }

    public RowCounts counts() {
        return RowCounts.of(read, rejected, filtered, zeroDates);
    }

    private void count(RowBatch batch) {
        read += batch.read();
        filtered += batch.filtered().total();
        zeroDates += batch.zeroDates();
    }

    private void storeRefused(List<Reject> refused) {
        store(Stage.WRITE, refused.stream().map(Reject::byTarget).toList());
    }

    private void store(Stage stage, List<Reject> rejects) {
        for (Reject reject : rejects) {
            rejected++;
            split.store(reject);
            listener.rejected(stage, reject);
        }
    }

    @Override
    public void close() {
        split.close();
    }
}
