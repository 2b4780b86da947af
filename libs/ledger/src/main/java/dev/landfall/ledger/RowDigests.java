package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The digests of the rows that a cursor can read again, for a target that cannot tell which rows it has. The ledger
 * does not interpret them. Each split {@linkplain SplitLog#remember stores} a header and any further parts, and those
 * replace the table's earlier digests when the load is committed.
 */
public interface RowDigests {
    /**
     * What can be known of the digests without reading them.
     *
     * @param header the first part of the first split
     * @param bytes the size of all parts but the headers
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Summary(byte[] header, long bytes) {}

    Optional<Summary> summary(TablePath table);

    /** Passes all parts except the headers to the consumer, one at a time. */
    void read(TablePath table, Consumer<byte[]> each);
}
