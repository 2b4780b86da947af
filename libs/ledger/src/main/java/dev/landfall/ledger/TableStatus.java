package dev.landfall.ledger;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a table's latest load stands.
 *
 * @param message why it was not published
 * @param syncedAt when the table was last published, or found to be up to date
 * @param age the time since then by the target's clock, or since its latest load began if it has never been synced
 * @param owner null until a sync of it has been published
 * @param onlyRejects whether its latest published load wrote nothing, and has rejects that are still open
 * @param flow null unless a running stream feeds it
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
        @Nullable StreamRate flow) {

    public enum State {
        RUNNING,
        INTERRUPTED,
        PUBLISHED,
        HELD,
        FAILED
    }
}
