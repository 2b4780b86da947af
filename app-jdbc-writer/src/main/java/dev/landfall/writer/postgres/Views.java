package dev.landfall.writer.postgres;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The views that stand on a table, and how they survive its replacement or a change of its columns' types. */
final class Views {
    /** With no columns given, every view on the table; views on those views come after them. */
    private static final String DEPENDENTS = """
            with recursive views (oid, depth) as (
              select ev_class, 1 from pg_depend join pg_rewrite r on r.oid = objid
               where classid = 'pg_rewrite'::regclass and refclassid = 'pg_class'::regclass and refobjid = ?::regclass
                 and rulename = '_RETURN' and (cardinality(?::text[]) = 0 or refobjsubid in (
                   select attnum from pg_attribute where attrelid = refobjid and attname = any (?::text[])))
              union
              select ev_class, depth + 1 from views
                join pg_depend on refclassid = 'pg_class'::regclass and refobjid = views.oid
                join pg_rewrite r on classid = 'pg_rewrite'::regclass and r.oid = objid
               where rulename = '_RETURN' and ev_class <> views.oid and depth < 100)
            select c.oid, format('%I.%I', nspname, relname), relowner::regrole::text, relkind = 'v', min(depth) = 1
              from views join pg_class c on c.oid = views.oid join pg_namespace n on n.oid = relnamespace
             group by c.oid, nspname, relname, relowner, relkind order by max(depth), 2
            """;

    private static final String DEFINITION = """
            select format('view %s %s as %s', ?::text, 'with (' || array_to_string(reloptions, ', ') || ')',
                          pg_get_viewdef(oid)) from pg_class where oid = ?
            """;

    private static final String COMMENTS = """
            select format('comment on %s is %L', case objsubid when 0 then 'view ' || ?::text
                          else format('column %s.%I', ?::text, attname) end, description)
              from pg_description left join pg_attribute on attrelid = objoid and attnum = objsubid
             where classoid = 'pg_class'::regclass and objoid = ?
            """;

    /** What would vanish in silence with the view: its triggers, rules and defaults. */
    private static final String BELONGINGS = """
            select pg_describe_object(classid, objid, objsubid) from pg_depend
             where refclassid = 'pg_class'::regclass and refobjid = ? and deptype = 'a'
            """;

    private record View(long oid, String name, String owner, boolean plain, boolean direct) {}

    private final Session session;
    private final List<View> views;

    private Views(Session session, List<View> views) {
        this.session = session;
        this.views = views;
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

    private static List<View> find(Session session, TablePath table, List<String> columns) {
        Object names = columns.toArray(String[]::new);
        return session.query(
                DEPENDENTS,
                row -> new View(
                        row.getLong(1), row.getString(2), row.getString(3), row.getBoolean(4), row.getBoolean(5)),
                PostgresDialect.INSTANCE.quote(table),
                names,
                names);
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
        return views.stream()
                .map(view -> "create or replace " + definition(view))
                .toList();
    }

    /** Fails, naming the view, if one could not be made again as it is. */
    void checkRebuildable() {
        for (View view : views) {
            if (!view.plain()) {
                throw inTheWay(view, "it is materialized.");
            }
            if (!session.test("select pg_has_role(?::regrole::oid, 'usage')", view.owner())) {
                throw inTheWay(view, "it belongs to " + view.owner() + ".");
            }
            List<String> belongings = session.texts(BELONGINGS, view.oid());
            if (!belongings.isEmpty()) {
                throw inTheWay(view, "it has " + belongings.get(0) + ".");
            }
        }
    }

    /** Drops the views, makes a change that they would block, and creates them again as they were. */
    void rebuildAround(Runnable change) {
        Map<View, Runnable> rebuilds = new LinkedHashMap<>();
        for (View view : views) {
            String create = "create " + definition(view);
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
        rebuilds.forEach(Views::naming);
    }

    private String definition(View view) {
        return session.texts(DEFINITION, view.name(), view.oid()).get(0);
    }

    private static void naming(View view, Runnable work) {
        try {
            work.run();
        } catch (LandfallException e) {
            throw e.kind() == LandfallException.Kind.TRANSIENT ? e : inTheWay(view, e.getMessage());
        }
    }

    private static LandfallException inTheWay(View view, String why) {
        return LandfallException.failed("A column must be widened, but the view " + view.name()
                + " uses it and cannot be made again: " + why + " Drop the view, sync, and create it again.");
    }
}
