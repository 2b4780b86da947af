package dev.landfall.writer.postgres;

import dev.landfall.connector.util.Retry;
import dev.landfall.jdbc.connection.Database;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The transactions whose snapshots may be older than the last staged row. Were the staging table renamed into place,
 * they would see it empty or in part.
 */
final class OldSnapshots {
    private static final Duration POLL = Duration.ofMillis(25);

    /** Autovacuum has no user, and Landfall's own loads read no published table. */
    private static final String HOLDERS = """
            select virtualxid from pg_locks join pg_stat_activity using (pid)
             where locktype = 'virtualxid' and mode = 'ExclusiveLock' and backend_xmin is not null
               and datname = current_database() and usesysid is not null and not starts_with(application_name, ?)
            """;

    private final Database database;
    private final Set<String> holders;

    /** Notes them, once every staged row is committed. */
    OldSnapshots(Database database) {
        this.database = database;
        this.holders = new HashSet<>(holdersNow());
    }

    boolean endWithin(Duration timeout) {
        return holders.isEmpty()
                || Retry.every(POLL).within(timeout).until(() -> {
                    holders.retainAll(holdersNow());
                    return holders.isEmpty();
                });
    }

    /** In a session of its own, since a transaction sees the server's activity only as it first was. */
    private List<String> holdersNow() {
        return database.call(session -> session.texts(HOLDERS, PostgresWarehouse.SESSION_TAG));
    }
}
