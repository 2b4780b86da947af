package dev.landfall.ledger;

import java.time.Instant;

/**
 * A published load that had rejects.
 *
 * @param startedAt by the target's clock
 */
public record PublishedLoad(long id, long runId, Instant startedAt, long rowsRead, RowOrigin origin) {}
