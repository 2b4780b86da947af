package dev.landfall.core.ledger;

import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.TablePath;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a table's latest load stands.
 *
 * @param message why it was not published
 * @param syncedAt when the table was last published, or found to be up to date
 */
public record TableStatus(
        TablePath target,
        String source,
        State state,
        long runId,
        RowCounts counts,
        @Nullable String message,
        @Nullable Instant syncedAt) {

    public enum State {
        RUNNING,
        INTERRUPTED,
        PUBLISHED,
        HELD,
        FAILED
    }
}
