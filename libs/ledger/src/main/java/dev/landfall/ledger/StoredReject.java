package dev.landfall.ledger;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.TablePath;

/**
 * A reject in the ledger.
 *
 * @param split the split in which the row was read, or 0 if that is not known
 * @param atPublish whether it was refused only as its load was published
 */
public record StoredReject(
        long id, TablePath target, long runId, long loadId, int split, boolean atPublish, State state, Reject reject) {
    public enum State {
        OPEN,
        REPLAYED,
        OBSOLETE
    }
}
