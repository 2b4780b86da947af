package dev.landfall.engine.overlap;

import dev.landfall.connector.row.RowBatch;
import java.util.BitSet;

/** Compares the rows of one scan with those that were loaded before it. */
sealed interface ScanFilter permits WholeScanFilter, PartialScanFilter {
    /** The indexes of the batch's rows that have not been loaded. */
    BitSet newRows(RowBatch batch);

    /** Returns what has been loaded once this scan's rows have. */
    LoadedRows end();

    /** Takes the place of {@link #end} when the load fails. */
    void abandon();
}
