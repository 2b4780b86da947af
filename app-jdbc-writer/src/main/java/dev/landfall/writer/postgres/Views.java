package dev.landfall.writer.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The views that depend on a table, and the statements that carry them over its replacement or a change of its columns.
 */
final class Views {
    private static final String WIDENING = "A column must be widened";

    /** With no columns given, every view on the table. */
    private static final String ON_TABLE = """
            select ev_class, 1 from pg_depend join pg_rewrite r on r.oid = objid
             where classid = 'pg_rewrite'::regclass and refclassid = 'pg_class'::regclass and refobjid = ?::regclass
               and rulename = '_RETURN' and (cardinality(?::text[]) = 0 or refobjsubid in (
                 select attnum from pg_attribute where attrelid = refobjid and attname = any (?::text[])))
            """;

    private static final String BY_OID = "select unnest(?::oid[]), 1";

    /** The views that a query gives, and after them the views on those. */
    private static final String DEPENDENTS = """
            with recursive views (oid, depth) as (
              %s
              union
              select ev_class, depth + 1 from views
                join pg_depend on refclassid = 'pg_class'::regclass and refobjid = views.oid
                join pg_rewrite r on classid = 'pg_rewrite'::regclass and r.oid = objid
               where rulename = '_RETURN' and ev_class <> views.oid and depth < 100)
            select c.oid, format('%%I.%%I', nspname, relname), relowner::regrole::text, relkind = 'v', min(depth) = 1,
                   pg_has_role(relowner, 'usage')
              from views join pg_class c on c.oid = views.oid join pg_namespace n on n.oid = relnamespace
             group by c.oid, nspname, relname, relowner, relkind order by max(depth), 2
            """;

    private static final String DEFINITION = """
            select format('view %s %s as %s', ?::text, 'with (' || array_to_string(reloptions, ', ') || ')',
                          coalesce(?::text, pg_get_viewdef(oid))) from pg_class where oid = ?
            """;

    private static final String COMMENTS = """
            select format('comment on %s is %L', case objsubid when 0 then 'view ' || ?::text
                          else format('column %s.%I', ?::text, attname) end, description)
              from pg_description left join pg_attribute on attrelid = objoid and attnum = objsubid
             where classoid = 'pg_class'::regclass and objoid = ?
            """;

    /** What would vanish in silence with the view: its triggers, rules and defaults. */
    private static final String ATTACHED_OBJECTS = """
            select pg_describe_object(classid, objid, objsubid) from pg_depend
             where refclassid = 'pg_class'::regclass and refobjid = ? and deptype = 'a'
            """;

    /** @param alterable whether this login has its owner's privileges */
    private record View(long oid, String name, String owner, boolean plain, boolean direct, boolean alterable) {}

    private final Session session;
    private final List<View> views;

    /** The new queries of those that are not to stay as they are. */
    private final Map<Long, String> queries;

    /** Why they must be made again, as the start of a sentence. */
    private final String need;

    private Views(Session session, List<View> views, Map<Long, String> queries, String need) {
        this.session = session;
        this.views = views;
        this.queries = queries;
        this.need = need;
    }

    private Views(Session session, List<View> views) {
        this(session, views, Map.of(), WIDENING);
    }

    /** The views that name the table itself. */
    static Views on(Session session, TablePath table) {
        return new Views(
                session,
                find(session, table, List.of()).stream().filter(View::direct).toList());
    }

    /** The views that use these columns, and the views on those. */
    static Views using(Session session, TablePath table, List<String> columns) {
        return new Views(session, columns.isEmpty() ? List.of() : find(session, table, columns));
    }

    /** All the views above a table that this login can lock, and so all that it may have to make again. */
    static Views lockable(Session session, TablePath table) {
        return new Views(
                session,
                find(session, table, List.of()).stream()
                        .filter(view -> view.plain() && view.alterable())
                        .toList());
    }

    /** The views that read any of these columns themselves, or with none given the table. */
    static List<String> namesReading(Session session, TablePath table, List<String> columns) {
        return find(session, table, columns).stream()
                .filter(View::direct)
                .map(View::name)
                .toList();
    }

    static String name(Session session, long view) {
        return find(session, List.of(view)).get(0).name();
    }

    private static List<View> find(Session session, TablePath table, List<String> columns) {
        Object names = columns.toArray(String[]::new);
        return session.query(
                DEPENDENTS.formatted(ON_TABLE), Views::view, PostgresDialect.INSTANCE.quote(table), names, names);
    }

    private static List<View> find(Session session, Collection<Long> views) {
        Object oids = views.toArray(Long[]::new);
        return session.query(DEPENDENTS.formatted(BY_OID), Views::view, oids);
    }

    private static View view(ResultSet row) throws SQLException {
        return new View(
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getBoolean(4),
                row.getBoolean(5),
                row.getBoolean(6));
    }

    /**
     * Gives views new queries. One whose columns keep their types is replaced in place, so that whatever stands on it
     * stays. Any other is dropped and created again, with the views on it.
     */
    static void redefine(Session session, Map<Long, String> queries, String need) {
        Views all = new Views(session, find(session, queries.keySet()), queries, need);
        List<Long> refused = new ArrayList<>();
        for (View view : all.views) {
            if (view.direct() && !all.tryReplace(view)) {
                refused.add(view.oid());
            }
        }
        Views rebuilt = new Views(session, find(session, refused), queries, need);
        rebuilt.checkRebuildable();
        rebuilt.rebuildAround(() -> {});
    }

    private boolean tryReplace(View view) {
        String replacement = replacement(view);
        session.execute("savepoint replacing");
        try {
            session.execute(replacement + "; release replacing");
            return true;
        } catch (LandfallException e) {
            if (e.kind() == LandfallException.Kind.TRANSIENT) {
                throw e;
            }
            session.execute("rollback to replacing");
            return false;
        }
    }

    /**
     * Statements that lock the views in the order in which their readers do, outermost first. LOCK TABLE would lock
     * every other table under a view too; giving it the owner that it has locks the view alone.
     */
    List<String> locks() {
        List<String> statements = new ArrayList<>();
        views.forEach(view -> statements.add(0, "alter view " + view.name() + " owner to " + view.owner()));
        return statements;
    }

    /** Statements that point the views, as they are defined now, at whichever table has the name by then. */
    List<String> redefinitions() {
        return views.stream().map(this::replacement).toList();
    }

    private String replacement(View view) {
        return "create or replace " + definition(view) + ";"
                + new ViewBindings(session).carryOver(view.oid(), view.name());
    }

    /** Fails, naming the view, if one could not be made again as it is. */
    void checkRebuildable() {
        for (View view : views) {
            if (!view.plain()) {
                throw inTheWay(need, view.name(), "it is materialized.");
            }
            if (!view.alterable()) {
                throw inTheWay(need, view.name(), "it belongs to " + view.owner() + ".");
            }
            List<String> attachedObjects = session.texts(ATTACHED_OBJECTS, view.oid());
            if (!attachedObjects.isEmpty()) {
                throw inTheWay(need, view.name(), "it has " + attachedObjects.get(0) + ".");
            }
        }
    }

    /** Drops the views, makes a change that they would block, and creates them again as they were. */
    void rebuildAround(Runnable change) {
        Map<View, Runnable> rebuilds = new LinkedHashMap<>();
        for (View view : views) {
            String create =
                    "create " + definition(view) + ";" + new ViewBindings(session).carryOver(view.oid(), view.name());
            List<String> comments = session.texts(COMMENTS, view.name(), view.name(), view.oid());
            Grants grants = Grants.on(session, view.name());
            rebuilds.put(view, () -> {
                session.execute(create);
                session.execute("alter view " + view.name() + " owner to " + view.owner());
                comments.forEach(session::execute);
                grants.restore(session);
            });
        }
        for (int i = views.size() - 1; i >= 0; i--) {
            View view = views.get(i);
            naming(view, () -> session.execute("drop view " + view.name()));
        }
        change.run();
        rebuilds.forEach(this::naming);
    }

    private String definition(View view) {
        return session.texts(DEFINITION, view.name(), queries.get(view.oid()), view.oid())
                .get(0);
    }

    private void naming(View view, Runnable work) {
        try {
            work.run();
        } catch (LandfallException e) {
            throw e.kind() == LandfallException.Kind.TRANSIENT ? e : inTheWay(need, view.name(), e.getMessage());
        }
    }

    static LandfallException inTheWay(String need, String view, String why) {
        return LandfallException.failed(need + ", but the view " + view + " uses it and cannot be made again: " + why
                + " Drop the view, sync, and create it again.");
    }
}
