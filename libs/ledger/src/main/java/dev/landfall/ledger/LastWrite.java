package dev.landfall.ledger;

import org.jspecify.annotations.Nullable;

/**
 * The latest load that changed a table, among those with the same job, purpose and replaced slice.
 *
 * @param job the fingerprint of the load's job
 * @param replaced as in {@link Purpose.Sync}
 */
public record LastWrite(
        long loadId, String job, boolean replay, @Nullable String replaced) {}
