package dev.landfall.cdc.postgres;

import dev.landfall.jdbc.connection.Database;
import java.util.HashMap;
import java.util.Map;

/**
 * Tracks the commits that the log has delivered and that queries may not see yet. The log delivers a commit just before
 * other sessions see it, or long before while the commit waits for a standby. A read in between would lack rows that
 * the log will not deliver again.
 */
final class UnseenCommits {
    private final Database database;
    private final Map<Integer, Long> positions = new HashMap<>();

    UnseenCommits(Database database) {
        this.database = database;
    }

    void add(int transaction, long commitLsn) {
        positions.put(transaction, commitLsn);
    }

    /** Returns once a query sees every transaction that the log has delivered. */
    void await() {
        while (true) {
            Visibility now = database.call(session -> Visibility.of(
                    session,
                    session.texts("select txid_current_snapshot()::text").get(0)));
            positions.entrySet().removeIf(commit -> now.sees(commit.getKey(), commit.getValue()));
            if (positions.isEmpty()) {
                return;
            }
            ServerCheck.refuseToBeAwaited(database);
            PostgresLog.pause(PostgresLog.RECHECK_MILLIS);
        }
    }
}
