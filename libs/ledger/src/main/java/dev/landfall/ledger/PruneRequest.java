package dev.landfall.ledger;

import java.time.Duration;

/**
 * Says what to remove from the ledger.
 *
 * @param olderThan the age of the history to remove, by the ledger's clock
 * @param dryRun whether only to count what would be removed
 */
public record PruneRequest(Duration olderThan, boolean openRejectsToo, boolean dryRun) {}
