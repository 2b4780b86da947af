package dev.landfall.ledger;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.target.Committable;
import java.util.function.Supplier;

/**
 * Writes the ledger entries of one split. The thread that copies the split stores each reject, ends with
 * {@link #checkpoint} or {@link #giveUp}, and closes the log. The rejects and the checkpoint commit together.
 */
public interface SplitLog extends AutoCloseable {
    /** Stores a reject, whether the reader, the processor or the target found it. */
    void store(Reject reject);

    /**
     * Stores the next part of the split's {@link RowDigests}. Only a ledger that is apart from its target has digests.
     */
    default void remember(byte[] part) {
        throw new UnsupportedOperationException("A target that holds the ledger finds the rows that it has by itself");
    }

    /**
     * Calls the split's writer to prepare, and records that the split is staged.
     *
     * @param checksum the checksum of the rows read, by which a resumed load checks that the source still has them
     */
    void checkpoint(RowCounts counts, long checksum, Supplier<Committable> prepare);

    /** Stores the rejects of a split that was not read to its end, and keeps its load from being resumed. */
    void giveUp();

    @Override
    void close();
}
