package dev.landfall.ledger;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The state of a table's latest load.
 *
 * @param message why the load was not published
 * @param syncedAt when the table was last published, or found to be up to date
 * @param age the time since then by the ledger's clock, or since the latest load began if the table has never been
 *     synced
 * @param owner null until a sync of the table has been published
 * @param onlyRejects whether the latest published load wrote nothing, and has rejects that are still open
 * @param rate null unless a running stream writes to the table
 */
public record TableStatus(
        TablePath target,
        String source,
        State state,
        long runId,
        RowCounts counts,
        @Nullable String message,
        @Nullable Instant syncedAt,
        Duration age,
        @Nullable Job owner,
        long openRejects,
        boolean onlyRejects,
        @Nullable StreamRate rate) {

    public enum State {
        RUNNING,
        INTERRUPTED,
        PUBLISHED,
        HELD,
        FAILED
    }
}
