package dev.landfall.reader.postgres;

import dev.landfall.core.error.LandfallException;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresCatalog;
import dev.landfall.jdbc.postgres.PostgresColumn;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresQuery;
import dev.landfall.jdbc.postgres.PostgresTable;
import dev.landfall.reader.split.Rows;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a table can still be read as it was described, and as of the transaction's snapshot. PostgreSQL resolves
 * names, types and files as they are now: after a TRUNCATE or a rewrite, an older snapshot would find the table empty.
 * Queries of the catalog's tables see the snapshot, while its functions see the present, so the two can be compared.
 */
final class TableGuard {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    /** The described columns in the snapshot, of a table that had this name then, provided each still has its name. */
    private static final String COLUMNS = """
            select %s from pg_class c join pg_namespace n on n.oid = c.relnamespace
              join pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
            where c.oid = ?::oid and (pg_identify_object_as_address('pg_class'::regclass, c.oid, a.attnum)).object_names
              = array[n.nspname, c.relname, a.attname]::text[]
            """.formatted(PostgresCatalog.signature("a"));

    /** The locks name all that the query reads: the table, its partitions, a view's tables and a filter's. */
    private static final String MOVED = """
            select exists (
              select from pg_locks l left join lateral (select * from pg_class where oid = l.relation limit 1) c on true
              where l.pid = pg_backend_pid() and l.locktype = 'relation' and l.relation >= 16384 and case
                when c.oid is null then (pg_identify_object('pg_class'::regclass, l.relation, 0)).type not like '%index'
                when c.relkind in ('r', 'm') then c.relfilenode <> pg_relation_filenode(c.oid)
                when c.relkind = 'p' then array(select inhrelid from pg_inherits where inhparent = c.oid order by 1)
                  <> array(select relid::oid from pg_partition_tree(c.oid) where level = 1 order by 1)
                else false end)
            """;

    private final PostgresTable table;
    private final String presentQuery;
    private final List<String> described;

    /** Takes note of the table, which the session has locked. */
    TableGuard(Session session, PostgresTable table) {
        this.table = table;
        String name = SQL.quote(table.schema().path());
        StringJoiner facts = new StringJoiner(", ").add(SQL.literal(name) + "::regclass::oid::text");
        for (PostgresColumn column : table.columns()) {
            String value = "t." + SQL.quote(column.name());
            facts.add("pg_typeof(" + value + ")::oid::text");
            if (column.collatable()) {
                facts.add("pg_collation_for(" + value + ")");
            }
        }
        this.presentQuery =
                "select array[%s]::text from (select) one left join only %s t on false".formatted(facts, name);
        this.described = session.texts(presentQuery);
    }

    /** The check of a query, which must still have these columns. */
    static BiConsumer<Session, Rows> ofQuery(PostgresQuery query, List<PostgresQuery.Attribute> described) {
        return (session, rows) -> {
            session.execute(rows.select("") + " limit 0");
            if (!query.attributes(session).equals(described) || session.test(MOVED)) {
                throw LandfallException.retryable(
                        "A table of --query was altered, rewritten, truncated or replaced after the read began, so it must be read again.");
            }
        };
    }

    /** Locks what the rows come from until the transaction ends, and throws unless all of it is unchanged. */
    void check(Session session, Rows rows) {
        try {
            session.execute(rows.select("") + " limit 0");
            if (!session.texts(presentQuery).equals(described)
                    || !Set.copyOf(session.texts(COLUMNS, table.oid()))
                            .containsAll(table.columns().stream()
                                    .map(PostgresColumn::signature)
                                    .toList())
                    || session.test(MOVED)) {
                throw changed(null);
            }
        } catch (LandfallException e) {
            // A table or column that is gone: describing it afresh says which.
            throw e.kind() == LandfallException.Kind.USAGE ? changed(e) : e;
        }
    }

    private LandfallException changed(@Nullable LandfallException cause) {
        return new LandfallException(
                LandfallException.Kind.TRANSIENT,
                "%s was altered, rewritten, truncated or replaced after the read began, so it must be read again."
                        .formatted(table.schema().path()),
                cause);
    }
}
