package dev.landfall.reader.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.RoundTrip;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.Policies;
import dev.landfall.jdbc.postgres.PostgresCatalog;
import dev.landfall.jdbc.postgres.PostgresColumn;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresQuery;
import dev.landfall.jdbc.postgres.PostgresTable;
import dev.landfall.reader.split.Rows;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a table can still be read as it was described, and as of the transaction's snapshot.
 * {@link PostgresRelation} runs it before each read.
 *
 * <p>PostgreSQL resolves names, types and files as they are now, so after a TRUNCATE or a rewrite an older snapshot
 * would find the table empty. Queries of the catalog's tables see the snapshot, while its functions see the present, so
 * the two can be compared.
 */
@FunctionalInterface
interface TableGuard {
    PostgresDialect SQL = PostgresDialect.INSTANCE;

    /** The described columns in the snapshot, of a table that had this name then, provided each still has its name. */
    String COLUMNS = """
            select %s from pg_class c join pg_namespace n on n.oid = c.relnamespace
              join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
            where c.oid = %%s::oid and (pg_identify_object_as_address('pg_class'::regclass, c.oid, a.attnum)).object_names
              = array[n.nspname, c.relname, a.attname]::text[]
            """.formatted(PostgresCatalog.signature("a"));

    /** The locks name all that the query reads: the table, its partitions, a view's tables and a filter's. */
    String MOVED = """
            select exists (
              select from pg_locks l left join lateral (select * from pg_class where oid = l.relation limit 1) c on true
              where l.pid = pg_backend_pid() and l.locktype = 'relation' and l.relation >= 16384 and case
                when c.oid is null then (pg_identify_object('pg_class'::regclass, l.relation, 0)).type not like '%index'
                when c.relkind in ('r', 'm') then c.relfilenode <> pg_relation_filenode(c.oid) or (c.relhassubclass and exists (
                  select from pg_inherits join pg_class child on child.oid = inhrelid where inhparent = c.oid
                    and child.relkind = 'r' and child.relpersistence <> 't' and pg_relation_filenode(child.oid) is null))
                when c.relkind = 'p' then array(select inhrelid from pg_inherits where inhparent = c.oid order by 1)
                  <> array(select relid::oid from pg_partition_tree(c.oid) where level = 1 order by 1)
                else false end)
            """;

    /**
     * Sends the round trip, with statements that lock the rows' tables until the transaction ends. Throws unless all of
     * those tables are unchanged.
     */
    void check(Session session, RoundTrip trip, Rows rows);

    static TableGuard of(PostgresTable table) {
        return (session, trip, rows) -> {
            trip.lock(rows.select(""));
            List<Boolean> present = trip.query(presentQuery(table), row -> row.getBoolean(1));
            List<String> columns = trip.query(COLUMNS.formatted(table.oid()), row -> row.getString(1));
            List<Boolean> moved = trip.query(MOVED, row -> row.getBoolean(1));
            try {
                trip.send();
            } catch (LandfallException e) {
                // A table or column that is gone: describing it afresh says which. Before version 14, the catalog's
                // functions fail on one too.
                boolean gone = (e.kind() == LandfallException.Kind.USAGE && !Policies.isRefusal(e))
                        || (e.getCause() instanceof SQLException cause && "XX000".equals(cause.getSQLState()));
                throw gone ? changed(table, e) : e;
            }
            if (!present.get(0)
                    || moved.get(0)
                    || !Set.copyOf(columns)
                            .containsAll(table.columns().stream()
                                    .map(PostgresColumn::signature)
                                    .toList())) {
                throw changed(table, null);
            }
        };
    }

    /** Whether the name leads to the described table now, and its columns have their types and collations still. */
    private static String presentQuery(PostgresTable table) {
        String name = SQL.quote(table.schema().path());
        StringJoiner facts = new StringJoiner(" and ").add(SQL.literal(name) + "::regclass::oid = " + table.oid());
        for (PostgresColumn column : table.columns()) {
            String value = "t." + SQL.quote(column.name());
            facts.add("pg_typeof(" + value + ")::oid = " + column.type());
            if (column.collation() != null) {
                facts.add("pg_collation_for(" + value + ") = " + SQL.literal(column.collation()));
            }
        }
        return "select %s from (select) one left join only %s t on false".formatted(facts, name);
    }

    /** The check of a query, which must still have these columns. */
    static TableGuard ofQuery(PostgresQuery query, List<PostgresQuery.Attribute> described) {
        return (session, trip, rows) -> {
            trip.lock(rows.select(""));
            List<Boolean> moved = trip.query(MOVED, row -> row.getBoolean(1));
            trip.send();
            if (moved.get(0) || !query.attributes(session).equals(described)) {
                throw LandfallException.retryable(
                        "A table of --query was altered, rewritten, truncated or replaced after the read began, so it must be read again.");
            }
        };
    }

    private static LandfallException changed(PostgresTable table, @Nullable LandfallException cause) {
        return new LandfallException(
                LandfallException.Kind.TRANSIENT,
                "%s was altered, rewritten, truncated or replaced after the read began, so it must be read again."
                        .formatted(table.schema().path()),
                cause);
    }
}
