package dev.landfall.ledger;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.target.Committable;
import java.util.function.Supplier;

/** The ledger's entries for one split: its rejects and its checkpoint, which are stored together. One thread uses it. */
public interface SplitLog extends AutoCloseable {
    /** Keeps a reject, whether the reader, the processor or the target found it. */
    void store(Reject reject);

    /** Keeps the next part of the split's {@link RowDigests}. Only a ledger that is apart from its target has those. */
    default void remember(byte[] part) {
        throw new UnsupportedOperationException("A target that holds the ledger finds the rows that it has by itself");
    }

    /**
     * Has the split's writer prepare, and records that the split is staged.
     *
     * @param checksum that of the rows read, by which a resumed load tells whether the source still has them
     */
    void checkpoint(RowCounts counts, long checksum, Supplier<Committable> prepare);

    /** Stores the rejects of a split that was not read to its end, and keeps its load from being resumed. */
    void giveUp();

    @Override
    void close();
}
