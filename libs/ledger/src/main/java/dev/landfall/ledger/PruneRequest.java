package dev.landfall.ledger;

import java.time.Duration;

/**
 * What to remove from the ledger.
 *
 * @param olderThan by the target's clock
 * @param dryRun whether only to count it
 */
public record PruneRequest(Duration olderThan, boolean openRejectsToo, boolean dryRun) {}
