package dev.landfall.reader.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.schema.TablePath;
import dev.landfall.jdbc.connection.RoundTrip;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.Policies;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

    /**
     * Fails if a policy may hide rows from a query, of which it reads none. Returns whether policies apply to it that
     * pass every row, so that it has to run with {@code row_security} on.
     */
    static boolean check(Session session, TablePath table, String from, @Nullable String where) {
        String select = "select from " + from + (where == null ? "" : " where (" + where + "\n)");
        try {
            lock(session, select, false).send();
            return false;
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            } else if (!Policies.isRefusal(e)) {
                // A mistake in the user's SQL, which the read's own checks go on to explain.
                return false;
            }
        }
        RoundTrip trip = lock(session, select, true);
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
            return true;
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
