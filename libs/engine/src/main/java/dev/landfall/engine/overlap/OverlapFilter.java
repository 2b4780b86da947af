package dev.landfall.engine.overlap;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.source.CursorRange;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows that have been loaded before out of one split, and works out what the ledger must remember afterwards.
 * A task gives it one scan, and a stream as many as it has gathered. One thread uses it.
 */
public final class OverlapFilter implements AutoCloseable {
    private final Overlap overlap;
    private final boolean firstSplit;

    /** What was loaded before the current scan; null if nothing was. */
    private @Nullable LoadedRows loaded;

    /** The digests that this filter has made, and must close. Those from the ledger belong to the {@link Overlap}. */
    private @Nullable LoadedRows own;

    private @Nullable ScanFilter scan;
    private boolean closed;

    OverlapFilter(Overlap overlap, @Nullable LoadedRows loaded, boolean firstSplit) {
        this.overlap = overlap;
        this.loaded = loaded;
        this.firstSplit = firstSplit;
    }

    /** Says that the rows which follow are all of a scan, or all of this split of it. */
    public void beginScan(CursorRange range) {
        endScan();
        scan = new WholeScanFilter(overlap, loaded, range, firstSplit);
    }

    /** Says that the rows which follow are only some of a scan's, and that each is the latest version of its key. */
    public void beginPart(CursorRange range) {
        endScan();
        scan = new PartialScanFilter(overlap, loaded, range);
    }

    /** Returns the new rows of a batch, with its rejects. The other rows count as filtered. */
    public RowBatch newRows(RowBatch batch) {
        if (batch.size() == 0) {
            return batch;
        }
        BitSet fresh = requireNonNull(scan).newRows(batch);
        if (fresh.cardinality() == batch.size()) {
            return batch;
        }
        RowBatchBuilder out = new RowBatchBuilder(batch.schema());
        RowCursor row = batch.cursor();
        fresh.stream().forEach(index -> {
            out.beginRow(batch.position(index));
            out.putValues(row.moveTo(index), 0, row.size());
            out.endRow();
        });
        batch.rejects().forEach(out::rejectRow);
        return out.build()
                .withCounts(
                        fresh.isEmpty() ? 0 : batch.zeroDates(),
                        batch.filtered().plus(new Filtered(batch.size() - fresh.cardinality(), 0)));
    }

    /**
     * Follows the last batch, and hands over the parts that the ledger is to store. There are none if no scan was begun.
     *
     * @throws LandfallException if it cannot be told which rows were new
     */
    public void finish(Consumer<byte[]> parts) {
        if (scan != null) {
            endScan();
            requireNonNull(loaded).store(parts);
        }
    }

    private void endScan() {
        if (scan != null) {
            LoadedRows after = scan.end();
            scan = null;
            if (loaded == null || !after.digests().equals(loaded.digests())) {
                closeOwn();
                own = after;
            }
            loaded = after;
        }
    }

    private void closeOwn() {
        if (own != null) {
            own.close();
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            if (scan != null) {
                scan.abandon();
            }
            closeOwn();
            overlap.release();
        }
    }
}
