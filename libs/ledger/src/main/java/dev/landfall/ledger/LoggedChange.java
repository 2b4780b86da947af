package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import java.time.Instant;

/** A change to a table's model in the ledger: one that was made, or one that waits or waited for a decision. */
public record LoggedChange(long id, TablePath target, long runId, Instant at, State state, String ddl) {
    /** Returns whether a logged statement creates a table, rather than alters one. */
    public static boolean creates(String ddl) {
        return ddl.startsWith("CREATE TABLE");
    }

    public enum State {
        PENDING,
        APPROVED,
        SKIPPED,
        APPLIED
    }
}
