package dev.landfall.core.target;

import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowCounts;
import java.util.List;

/**
 * Writes one split in one transaction, for one thread. The rows, their rejects and the checkpoint commit together;
 * closing before that leaves none of them.
 */
public interface SplitWriter extends AutoCloseable {
    /** Sends the good rows, and returns the rows that the target has refused since the last call, of any batch. */
    List<Reject> write(RowBatch batch);

    /** Waits for the target's word on all rows sent, and returns those refused since the last call. */
    List<Reject> flush();

    /** Keeps a reject, whoever found it. */
    void store(Reject reject);

    /** Commits, after a {@link #flush}. The checksum is that of the rows read, by which a resumed load knows them again. */
    void commit(RowCounts counts, long checksum);

    /** Commits the rejects of a split that was not read to its end, and bars its load from being resumed. */
    void giveUp();

    @Override
    void close();
}
