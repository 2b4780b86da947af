package dev.landfall.core.ledger;

import dev.landfall.core.row.Reject;
import dev.landfall.core.schema.TablePath;

/**
 * A reject in the ledger.
 *
 * @param split the split in which the row was read, or 0 if that is not known
 */
public record StoredReject(long id, TablePath target, long runId, int split, Reject reject) {}
