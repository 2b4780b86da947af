package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.TableMark;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The tables' marks, in a ledger of format 2 or later. */
record TableMarks(Session session, LedgerSql sql) {
    private static final String OF_TABLE = "m.target_schema = t.target_schema and m.target_table = t.target_table";
    private static final String NOT_SYNCED_SINCE = "(t.synced_at is null or t.synced_at <= m.marked_at)";

    /** Whether the table {@code t} gets nothing more from its stream, however recently the stream has caught up. */
    static final String LEFT_BEHIND = "exists (select 1 from @marks m where " + OF_TABLE
            + " and m.kind in ('source_gone', 'left_out') and " + NOT_SYNCED_SINCE + ")";

    List<TableMark> inForce() {
        return session.query(
                sql.of(
                        "select m.*, " + sql.age("m.marked_at") + " as age from @marks m join @tables t on " + OF_TABLE
                                + " where m.kind in ('followed', 'heard', 'broke_views', 'columns_dropped') or ("
                                + NOT_SYNCED_SINCE
                                + " and not (m.kind = 'retired' and exists (select 1 from @loads l where l.target_schema = t.target_schema"
                                + " and l.target_table = t.target_table and l.purpose = 'sync' and l.started_at > m.marked_at)))"),
                row -> new TableMark(
                        LedgerSql.target(row),
                        TableMark.Kind.valueOf(row.getString("kind").toUpperCase(Locale.ROOT)),
                        row.getLong("run_id"),
                        row.getString("detail"),
                        Duration.ofMillis(row.getLong("age"))));
    }

    void set(TableMark.Kind kind, long runId, Map<TablePath, String> details) {
        session.executeBatch(
                sql.of(
                                "insert into @marks (target_schema, target_table, kind, run_id, detail, marked_at) values (?, ?, ?, ?, ?, "
                                        + sql.dialect().now() + ") ")
                        + sql.dialect()
                                .onDuplicate(
                                        "target_schema, target_table, kind", List.of("run_id", "detail", "marked_at")),
                new TreeMap<>(details)
                        .entrySet().stream()
                                .map(mark -> Arrays.<@Nullable Object>asList(
                                        mark.getKey().schema(),
                                        mark.getKey().name(),
                                        stored(kind),
                                        runId,
                                        LedgerSql.storable(mark.getValue())))
                                .toList());
    }

    void remove(TableMark.Kind kind, Collection<TablePath> tables) {
        // Few of the tables have the mark, if any.
        Set<TablePath> marked = new TreeSet<>(session.query(
                sql.of("select target_schema, target_table from @marks where kind = ?"),
                LedgerSql::target,
                stored(kind)));
        marked.retainAll(Set.copyOf(tables));
        marked.forEach(table -> sql.onTable(session, table, "delete from @marks where kind = ? and ", stored(kind)));
    }

    private static String stored(TableMark.Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
