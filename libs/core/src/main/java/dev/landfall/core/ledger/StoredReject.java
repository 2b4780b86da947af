package dev.landfall.core.ledger;

import dev.landfall.core.row.Reject;
import dev.landfall.core.schema.TablePath;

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
