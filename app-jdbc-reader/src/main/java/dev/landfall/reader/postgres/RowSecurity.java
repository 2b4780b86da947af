package dev.landfall.reader.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Selection;
import dev.landfall.jdbc.connection.RoundTrip;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.Policies;
import dev.landfall.reader.table.SessionReader;
import java.util.List;

/**
 * Keeps policies from hiding rows from a read. As in pg_dump, a read runs with {@code row_security} off, under which the
 * server fails any query that a policy would filter, even through a view or a function.
 */
final class RowSecurity {
    /** The locks name all that a query has read. A partition's own policies do not apply when it is read through its parent. */
    private static final String LOCKED = """
            with locked as (
              select distinct c.* from pg_locks l, lateral (select oid, relnamespace, relname, relkind, relowner, reloptions,
                relrowsecurity from pg_class where oid = l.relation limit 1) c
              where l.pid = pg_backend_pid() and l.locktype = 'relation' and l.relation >= 16384)
            select nspname, relname, relkind = 'v' from locked c join pg_namespace n on n.oid = relnamespace
            where (relrowsecurity and not exists (select from pg_inherits join locked p on p.oid = inhparent where inhrelid = c.oid))
              or (relkind = 'v' and pg_get_userbyid(relowner) <> current_user and not exists (
                select from pg_options_to_table(reloptions) where option_name = 'security_invoker' and option_value ~* '^(t|y|on|1)'))
            order by 1, 2
            """;

    /** A table with policies, or else a view that reads its tables as another role. */
    private record Locked(TablePath path, boolean view) {}

    private RowSecurity() {}

    /** How a read has to run. */
    enum Mode {
        /** With {@code row_security} off, so that the server fails it if a policy applies. */
        NO_POLICIES,
        /** With it on, for policies that pass every row. A function that the read calls may still meet others. */
        OPEN_POLICIES,
        /** With it on, since the user wants the rows that the login sees. */
        ALLOWED
    }

    /** Fails if a policy may hide rows from a query, of which it reads none. */
    static Mode check(Session session, TablePath table, String from, Selection selection) {
        if (selection.allowRowSecurity()) {
            return Mode.ALLOWED;
        }
        String where = selection.where();
        String select = "select from " + from + (where == null ? "" : " where (" + where + "\n)");
        try {
            lock(session, select, false).send();
            return Mode.NO_POLICIES;
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            } else if (!Policies.isRefusal(e)) {
                // A mistake in the user's SQL, which the read's own checks go on to explain.
                return Mode.NO_POLICIES;
            }
        }
        checkLocked(session, lock(session, select, true), table);
        return Mode.OPEN_POLICIES;
    }

    /** Checks again after the last row, since only then has the transaction locked the tables that functions read. */
    static SessionReader.Cursor checkedAtEnd(Session session, TablePath table, SessionReader.Cursor rows) {
        return batch -> {
            boolean more = rows.fill(batch);
            if (!more) {
                checkLocked(session, new RoundTrip(session), table);
            }
            return more;
        };
    }

    private static void checkLocked(Session session, RoundTrip trip, TablePath table) {
        List<Locked> locked = trip.query(
                LOCKED, row -> new Locked(new TablePath(row.getString(1), row.getString(2)), row.getBoolean(3)));
        trip.send();
        boolean asAnother = locked.stream().anyMatch(Locked::view);
        String hiding = locked.stream()
                .filter(one -> !one.view())
                .map(one -> Policies.of(session, one.path()))
                .filter(policies -> asAnother || !policies.passAll(Policies.Command.SELECT))
                .map(Policies::describe)
                .collect(joining(" and "));
        if (hiding.isEmpty()) {
            return;
        }
        throw LandfallException.usage("%s was not read, because row security may hide rows of %s. %s%s"
                .formatted(
                        table,
                        hiding,
                        Policies.REMEDY,
                        asAnother ? " A view reads its tables with the rights of its owner." : ""));
    }

    private static RoundTrip lock(Session session, String select, boolean on) {
        RoundTrip trip = new RoundTrip(session);
        trip.query("select set_config('row_security', '%s', true)".formatted(on), row -> true);
        trip.lock(select);
        return trip;
    }
}
