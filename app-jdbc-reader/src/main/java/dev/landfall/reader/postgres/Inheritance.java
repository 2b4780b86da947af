package dev.landfall.reader.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresCatalog;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The tables that inherit from a table that is read, other than as partitions.
 *
 * @param read those whose rows are read with it
 * @param apart those whose rows are left out
 * @param lostKey the table's key, if the rows that are read do not keep to it
 */
record Inheritance(List<Descendant> read, List<Descendant> apart, List<String> lostKey) {
    static final Inheritance NONE = new Inheritance(List.of(), List.of(), List.of());

    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    private static final int NAMED = 3;

    /** With several parents, a table is left out if any of its ways up passes a table that is. */
    private static final String DESCENDANTS = """
            with recursive tree (oid, apart) as (
              select ?::oid, false
              union
              select c.oid, apart or concat(nspname, '.', relname) = any (?::text[])
              from tree join pg_inherits on inhparent = tree.oid join pg_class c on c.oid = inhrelid
                join pg_namespace n on n.oid = relnamespace where relpersistence <> 't')
            select c.oid, nspname, relname, bool_or(apart), relkind = 'f',
              array(select attname::text from pg_attribute where attrelid = c.oid and attinhcount > 0 and not attnotnull)
            from tree join pg_class c using (oid) join pg_namespace n on n.oid = relnamespace
            where c.oid <> ?::oid group by c.oid, nspname, relname, relkind order by 2, 3
            """;

    /** @param nullable its inherited columns that may be NULL, which it can allow even if its parent does not */
    record Descendant(long oid, TablePath path, boolean apart, boolean foreign, List<String> nullable) {}

    static Inheritance of(Session session, SourceTable listed, PostgresTable table) {
        if (listed.descendants().isEmpty()) {
            return NONE;
        }
        List<Descendant> all = session.query(
                DESCENDANTS,
                row -> new Descendant(
                        row.getLong(1),
                        new TablePath(row.getString(2), row.getString(3)),
                        row.getBoolean(4) || !listed.readsDescendants(),
                        row.getBoolean(5),
                        List.of((String[]) row.getArray(6).getArray())),
                table.oid(),
                listed.apart().stream().map(TablePath::toString).toArray(String[]::new),
                table.oid());
        return new Inheritance(
                all.stream().filter(one -> !one.apart()).toList(),
                all.stream().filter(Descendant::apart).toList(),
                List.of());
    }

    /** The SQL that follows FROM. */
    String from(PostgresTable table) {
        return (read.isEmpty() && table.storage() != PostgresTable.Storage.PARTITIONS ? "only " : "")
                + SQL.quote(table.schema().path());
    }

    /** What the rows of {@link #from} must meet. */
    List<String> conditions() {
        return read.isEmpty() || apart.isEmpty() ? List.of() : List.of("tableoid <> all (" + oids(apart) + ")");
    }

    /** {@link #from} and its {@link #conditions}. */
    String fromWhere(PostgresTable table) {
        return from(table) + conditions().stream().map(" where "::concat).collect(joining());
    }

    /** The descendants that are read, as an array in SQL. */
    String readOids() {
        return oids(read);
    }

    private static String oids(List<Descendant> tables) {
        return tables.stream().map(one -> Long.toString(one.oid())).collect(joining(",", "'{", "}'::oid[]"));
    }

    /**
     * Finds out whether the table's key holds for its descendants' rows too, which takes a pass over them all. Only
     * TimescaleDB enforces that.
     */
    Inheritance withKeyChecked(Session session, PostgresTable table) {
        List<String> key = table.schema().key();
        if (key.isEmpty() || read.stream().allMatch(one -> one.path().schema().equals(PostgresCatalog.CHUNKS))) {
            return this;
        }
        return session.test("select exists (select from %1$s group by %2$s having count(*) > 1 or num_nulls(%2$s) > 0)"
                        .formatted(fromWhere(table), SQL.quoteAll(key)))
                ? new Inheritance(read, apart, key)
                : this;
    }

    /** The table as it is with the rows that are read. Those of a foreign table share no snapshot, as a view's may not. */
    PostgresTable describe(PostgresTable table) {
        if (read.isEmpty()) {
            return table;
        }
        TableSchema schema = table.schema();
        List<String> key = lostKey.isEmpty() ? schema.key() : List.of();
        Set<String> nullable = read.stream()
                .flatMap(one -> one.nullable().stream())
                .filter(column -> !key.contains(column))
                .collect(Collectors.toSet());
        return new PostgresTable(
                table.oid(),
                table.storage() == PostgresTable.Storage.NONE || read.stream().anyMatch(Descendant::foreign)
                        ? PostgresTable.Storage.NONE
                        : PostgresTable.Storage.PARTITIONS,
                schema.withKey(key)
                        .withColumns(schema.columns().stream()
                                .map(column -> nullable.contains(column.name()) ? column.withNullable(true) : column)
                                .toList()),
                table.columns(),
                false,
                table.rowSecurity());
    }

    /** Differs when the read gains rows that are not new, so that a cursor cannot go on. Empty for the table by itself. */
    String extent() {
        return read.isEmpty()
                ? ""
                : " with descendants"
                        + apart.stream().map(one -> " not " + one.oid()).collect(joining());
    }

    List<String> notes(TablePath table) {
        List<String> notes = new ArrayList<>();
        if (!apart.isEmpty()) {
            notes.add(
                    "%s is read without the rows of tables that inherit from it and are selected or excluded by themselves: %s%s. Name it alone with --table to read them with it."
                            .formatted(
                                    table,
                                    apart.stream()
                                            .limit(NAMED)
                                            .map(one -> one.path().toString())
                                            .collect(joining(", ")),
                                    apart.size() > NAMED ? " and " + (apart.size() - NAMED) + " more" : ""));
        }
        if (!lostKey.isEmpty()) {
            notes.add(
                    "The key (%s) of %s is not unique across the tables that inherit from it, so it is read without a key."
                            .formatted(String.join(", ", lostKey), table));
        }
        return notes;
    }
}
