package dev.landfall.ledger;

import org.jspecify.annotations.Nullable;

/**
 * The latest of the loads that changed a table in one way.
 *
 * @param job its job's fingerprint
 * @param replaced as in {@link Purpose.Sync}
 */
public record LastWrite(
        long loadId, String job, boolean replay, @Nullable String replaced) {}
