package dev.landfall.writer.postgres;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * The ledger's record of the names that views were written with. PostgreSQL binds a view to a column or a table itself,
 * so after a rename its catalog no longer has the name that the view's author meant.
 */
record ViewBindings(Session session) {
    private static final JsonMapper JSON = JsonMapper.shared();

    /** A table, or one of its columns. */
    record Name(TablePath table, @Nullable String column) {
        @Override
        public String toString() {
            return column == null ? "the table " + table : "the column " + column + " of " + table;
        }
    }

    /** @param number the column's, or 0 for the table itself */
    record Part(long table, int number, Name name) {}

    /**
     * A view reads a part that has been renamed.
     *
     * @param written the part's name when the view was written
     * @param dropped its last name in the source, if it has been set aside since
     */
    record Binding(
            long view, Part part, Name written, @Nullable Name dropped) {}

    /** A row is void once its view has been dropped, or written anew by a user. */
    private static final String CURRENT_RULE = "(r.oid, r.xmin::text) = (view_rule, rule_version)";

    private static final String ALL = """
            select ev_class, table_oid, column_number, nspname, relname, attname, written_name, dropped_name
              from _landfall.view_bindings join pg_rewrite r on %s
              join pg_class c on c.oid = table_oid join pg_namespace n on n.oid = relnamespace
              left join pg_attribute on (attrelid, attnum) = (table_oid, column_number)
             order by 1, 2, 3
            """.formatted(CURRENT_RULE);

    private static final String PARTS = """
            select c.oid, number, nspname, relname, name
              from pg_class c join pg_namespace n on n.oid = relnamespace, lateral (
                select 0 as number, null as name union all
                select attnum, attname from pg_attribute where attrelid = c.oid and attnum > 0 and not attisdropped) parts
             where relkind in ('r', 'p') and c.oid in (select to_regclass(unnest(?::text[])))
            """;

    private static final String READERS = """
            select distinct ev_class from pg_depend join pg_rewrite r on r.oid = objid
             where classid = 'pg_rewrite'::regclass and rulename = '_RETURN' and refclassid = 'pg_class'::regclass
               and refobjid = ?::oid and ?::int in (0, refobjsubid)
            """;

    private static final String ADD = """
            insert into _landfall.view_bindings
            select oid, xmin::text, ?::oid, ?::int, ?, ?::text from pg_rewrite where ev_class = ?::oid and rulename = '_RETURN'
            on conflict (view_rule, rule_version, table_oid, column_number) do update set dropped_name = excluded.dropped_name
            """;

    List<Binding> all() {
        return session.query(ALL, row -> {
            Name now = new Name(new TablePath(row.getString(4), row.getString(5)), row.getString(6));
            String dropped = row.getString(8);
            return new Binding(
                    row.getLong(1),
                    new Part(row.getLong(2), row.getInt(3), now),
                    parse(row.getString(7), now),
                    dropped == null ? null : parse(dropped, now));
        });
    }

    /** A column's earlier names are names within its table, whatever that is called by now. */
    private static Name parse(String stored, Name now) {
        return now.column() == null
                ? new Name(JSON.readValue(stored, TablePath.class), null)
                : new Name(now.table(), stored);
    }

    private static String spell(Name name) {
        return name.column() == null ? JSON.writeValueAsString(name.table()) : name.column();
    }

    /** Those of the tables that exist, and their columns. */
    List<Part> parts(List<TablePath> tables) {
        Object names = tables.stream().map(PostgresDialect.INSTANCE::quote).toArray(String[]::new);
        return session.query(
                PARTS,
                row -> new Part(
                        row.getLong(1),
                        row.getInt(2),
                        new Name(new TablePath(row.getString(3), row.getString(4)), row.getString(5))),
                names);
    }

    /** The views that read a part themselves. */
    List<Long> readers(Part part) {
        return session.query(READERS, row -> row.getLong(1), part.table(), part.number());
    }

    /** A view that is bound to the part already keeps the name that it was written with. */
    void add(Binding binding) {
        session.execute(
                ADD,
                binding.part().table(),
                binding.part().number(),
                spell(binding.written()),
                binding.dropped() == null ? null : spell(binding.dropped()),
                binding.view());
    }

    void remove(Binding binding) {
        session.execute(
                "delete from _landfall.view_bindings using pg_rewrite r where " + CURRENT_RULE
                        + " and (ev_class, table_oid, column_number) = (?::oid, ?::oid, ?::int)",
                binding.view(),
                binding.part().table(),
                binding.part().number());
    }

    void removeVoid() {
        session.execute("delete from _landfall.view_bindings where not exists (select from pg_rewrite r where "
                + CURRENT_RULE + ")");
    }

    /** The statement that keeps a view's bindings once Landfall has made the view again, as it is now. */
    String carryOver(long view, String quotedName) {
        return session.texts("""
                select format('update _landfall.view_bindings set (view_rule, rule_version) = (select oid, xmin::text from pg_rewrite'
                              ' where ev_class = %L::regclass and rulename = %L) where (view_rule, rule_version) = (%L, %L)',
                              ?::text, rulename, oid, xmin)
                  from pg_rewrite where ev_class = ?::oid and rulename = '_RETURN'
                """, quotedName, view).get(0);
    }
}
