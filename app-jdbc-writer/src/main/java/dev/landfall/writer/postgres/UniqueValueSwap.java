package dev.landfall.writer.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.TableDesign;
import java.util.List;
import java.util.Optional;

/**
 * Updates rows that trade values under a unique index. The server checks such an index row by row, so no UPDATE can do
 * that: the rows are taken out together, and put back with their new values.
 */
record UniqueValueSwap(Session session, StagingTable stage, TableDesign design, String ownRows) {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    /** Whatever could forbid the removal, or take it for a real one. */
    private static final String WATCHED = """
            select exists (select from pg_constraint where confrelid = c.oid) or c.relhasrules or c.relkind = 'p'
              or exists (select from pg_trigger where tgrelid = c.oid and not tgisinternal) or not has_table_privilege(c.oid, 'delete')
            from pg_class c where oid = ?::regclass
            """;

    /** The statement for the staged rows that meet a condition, unless the table forbids it. It inserts no new key. */
    Optional<String> statement(List<String> key, String condition) {
        String table = SQL.quote(design.path());
        if (session.test(WATCHED, table)) {
            return Optional.empty();
        }
        List<String> columns = session.texts(
                "select attname from pg_attribute where attrelid = ?::regclass and attnum > 0 and not attisdropped and attgenerated = ''",
                table);
        List<String> filled = design.filled().columnNames();
        String values = columns.stream()
                .map(column -> (filled.contains(column) ? "s." : "t.") + SQL.quote(column))
                .collect(joining(", "));
        // Counting takes all rows out before one is put back.
        return Optional.of("with gone as (delete from " + ownRows + " t using (select * from " + stage.name()
                + " where "
                + condition + ") s where " + Deduplicator.sameKey(key) + " returning " + values + ") insert into "
                + table + " ("
                + SQL.quoteAll(columns) + ") overriding system value select " + SQL.quoteAll(columns)
                + " from gone where (select count(*) from gone) > 0");
    }
}
