package dev.landfall.cdc.postgres;

import dev.landfall.jdbc.connection.Database;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The transactions that were writing when this was first asked, as long as they last. */
final class OldWriters {
    private static final String OF_SERVER =
            "select virtualtransaction, pid from pg_locks where locktype = 'transactionid' and mode = 'ExclusiveLock' and granted order by 1";

    private static final String OF_TABLE = """
            with recursive tree (oid) as (select ?::oid union all select inhrelid from pg_inherits, tree where inhparent = oid)
            select virtualtransaction, pid from pg_locks
            where relation in (select oid from tree) and mode = 'RowExclusiveLock' and granted
              and database = (select oid from pg_database where datname = current_database()) order by 1
            """;

    private final Database database;
    private final String query;
    private final Object[] parameters;
    private @Nullable Set<String> left;

    private OldWriters(Database database, String query, Object... parameters) {
        this.database = database;
        this.query = query;
        this.parameters = parameters;
    }

    static OldWriters ofServer(Database database) {
        return new OldWriters(database, OF_SERVER);
    }

    static OldWriters ofTable(Database database, long oid) {
        return new OldWriters(database, OF_TABLE, oid);
    }

    /** Names one that is still open. */
    Optional<String> oneLeft() {
        Map<String, String> now = database.call(session -> session.map(
                query,
                row -> row.getString(1),
                row -> row.getInt(2) == 0 ? "a prepared transaction" : "the transaction of process " + row.getInt(2),
                parameters));
        if (left != null) {
            now.keySet().retainAll(left);
        }
        left = now.keySet();
        return now.values().stream().findFirst();
    }
}
