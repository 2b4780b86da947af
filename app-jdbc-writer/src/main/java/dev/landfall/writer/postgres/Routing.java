package dev.landfall.writer.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresCatalog;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;
import org.postgresql.util.ServerErrorMessage;

/**
 * Where the rows that are inserted into a table end up. A trigger or a rule may pass them on to tables that inherit from
 * it, whose rows are then the table's own. Without that, those tables hold a user's other rows, which must stay.
 *
 * @param ownRows the table's own rows, as SQL names them after FROM
 * @param descendants the tables that inherit from it, if it passes rows on to them
 * @param intercepted whether a trigger or a rule sees its inserts, so that their row count may leave out rows that landed
 * @param rowSecurity whether policies decide which of its rows the login sees
 */
record Routing(TablePath table, String ownRows, List<TablePath> descendants, boolean intercepted, boolean rowSecurity) {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    /** A common table expression of a table, which is its parameter, and of all that inherit from it. */
    private static final String TREE = """
            with recursive tree (oid) as (
              select ?::regclass::oid union select inhrelid from tree join pg_inherits on inhparent = tree.oid)
            """;

    /** The bit of value 4 marks a trigger on INSERT. */
    private static final String KIND = """
            select relkind = 'p', relhassubclass,
              exists (select from pg_trigger where tgrelid = c.oid and not tgisinternal and tgtype & 4 > 0)
                or exists (select from pg_rewrite where ev_class = c.oid and ev_type = '3'),
              has_table_privilege(oid, 'insert') and not current_setting('transaction_read_only')::boolean,
              row_security_active(oid)
            from pg_class c where oid = ?::regclass
            """;

    private static final String DESCENDANTS = TREE + """
            select c.oid, nspname, relname, has_schema_privilege(n.oid, 'usage') and has_table_privilege(c.oid, 'select')
            from tree join pg_class c using (oid) join pg_namespace n on n.oid = relnamespace
            where c.oid <> ?::regclass and relpersistence <> 't' order by c.oid desc
            """;

    /** The server counts these for each table while a transaction lasts, and includes what a savepoint has undone. */
    private static final String GAINED =
            "pg_stat_get_xact_tuples_inserted(%1$s) - pg_stat_get_xact_tuples_deleted(%1$s)";

    private static final String WRITES_DESCENDANT = TREE + """
            select exists (select from pg_locks join tree on relation = tree.oid
              where pid = pg_backend_pid() and mode = 'RowExclusiveLock' and relation <> ?::regclass)
            """;

    private static final String AT_THE_END = " and ctid >= (select concat('(', greatest(pg_relation_size(%s::oid)"
            + " / current_setting('block_size')::int - 8, 0), ',0)')::tid) order by ctid desc";

    private record Kind(
            boolean partitioned, boolean inherited, boolean intercepted, boolean writable, boolean rowSecurity) {}

    private record Descendant(long oid, TablePath path, boolean readable) {}

    /** Of a table that is yet to be created. */
    static Routing none(TablePath table) {
        return new Routing(table, "only " + SQL.quote(table), List.of(), false, false);
    }

    /** Finds it out, in a transaction that has not written to the table yet. Changes nothing. */
    static Routing of(Session session, TablePath table) {
        String name = SQL.quote(table);
        Kind kind = session.query(
                        KIND,
                        row -> new Kind(
                                row.getBoolean(1),
                                row.getBoolean(2),
                                row.getBoolean(3),
                                row.getBoolean(4),
                                row.getBoolean(5)),
                        name)
                .get(0);
        if (kind.partitioned()) {
            return new Routing(table, name, List.of(), kind.intercepted(), kind.rowSecurity());
        }
        List<Descendant> descendants = !kind.inherited()
                ? List.of()
                : session.query(
                        DESCENDANTS,
                        row -> new Descendant(
                                row.getLong(1), new TablePath(row.getString(2), row.getString(3)), row.getBoolean(4)),
                        name,
                        name);
        // A login that only reads, as verify's may, has to go by the mere presence of a trigger or a rule.
        boolean routes = descendants.stream()
                        .anyMatch(one -> one.path().schema().equals(PostgresCatalog.CHUNKS))
                || (kind.intercepted()
                        && descendants.stream().anyMatch(one -> !kind.writable() || passesOn(session, name, one)));
        return routes
                ? new Routing(
                        table,
                        name,
                        descendants.stream().map(Descendant::path).toList(),
                        kind.intercepted(),
                        kind.rowSecurity())
                : new Routing(table, "only " + name, List.of(), kind.intercepted(), kind.rowSecurity());
    }

    /** Tries a descendant's first row, and its last, since it may have had other rows before any was passed on to it. */
    private static boolean passesOn(Session session, String table, Descendant descendant) {
        String from = " from " + (descendant.readable() ? "only " + SQL.quote(descendant.path()) : table)
                + " where tableoid = " + descendant.oid();
        return passesOn(session, table, descendant, from)
                || passesOn(session, table, descendant, from + AT_THE_END.formatted(descendant.oid()));
    }

    /**
     * No catalog tells what a trigger does. So this inserts a copy of one of a descendant's rows into the table, sees
     * where it goes, and undoes it.
     */
    private static boolean passesOn(Session session, String table, Descendant descendant, String from) {
        String columns = SQL.quoteAll(session.texts(
                "select attname from pg_attribute where attrelid = ?::regclass and attnum > 0 and not attisdropped and attgenerated = ''",
                table));
        String gained = "select " + GAINED.formatted(SQL.literal(table) + "::regclass");
        session.execute("savepoint routing");
        boolean passed;
        try {
            long before = session.number(gained);
            passed = session.test("select exists (select" + from + ")");
            if (passed) {
                session.execute("insert into %1$s (%2$s) overriding system value select %2$s%3$s limit 1"
                        .formatted(table, columns, from));
                passed = session.number(gained) <= before && session.test(WRITES_DESCENDANT, table, table);
            }
        } catch (LandfallException e) {
            ServerErrorMessage error = PostgresDialect.serverMessage(e);
            if (error == null || e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
            // The copy breaks the key of the table that its original is in.
            passed = descendant
                    .path()
                    .equals(new TablePath(String.valueOf(error.getSchema()), String.valueOf(error.getTable())));
        }
        session.execute("rollback to routing; release routing");
        return passed;
    }

    /** How many rows this transaction has added to the table and its descendants, or tried to. */
    long rowsGained(Session session) {
        return session.number(TREE + "select sum(" + GAINED.formatted("oid") + ") from tree", SQL.quote(table));
    }
}
