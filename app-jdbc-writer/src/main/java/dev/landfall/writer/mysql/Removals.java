package dev.landfall.writer.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.writer.TableDesign;
import java.util.List;
import java.util.Map;

/** The ways in which {@link Write.Changes} remove rows, other than deleting them by key. */
record Removals(Session session, TableDesign design, TablePath into, StagedRows rows, Deduplicator deduplicator) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final String DELETE = "s." + ControlColumns.DELETE.name();
    private static final String DELETED_AT = "t." + ControlColumns.DELETED_AT.name();

    /** Removes the rows whose keys are not staged. */
    void lost(Write.Changes changes) {
        String joined =
                SQL.quote(into) + " t left join " + rows.staged() + " on " + deduplicator.verySameKey(changes.key());
        String lost = " where s." + StagingTable.POSITION + " is null";
        session.execute(
                changes.soft()
                        ? mark(joined, "now(6)") + lost + " and " + DELETED_AT + " is null"
                        : "delete t from " + joined + lost);
    }

    /** Marks the deleted rows, and no others, once all are written. Any delete is the last change to its key. */
    void mark(List<String> key) {
        rows.apply(some -> List.of(mark(joined(key), "null") + " where not " + DELETE + " and " + DELETED_AT
                + " is not null and " + some));
        markDeleted(key);
    }

    void markDeleted(List<String> key) {
        rows.apply(some -> List.of(
                mark(joined(key), "now(6)") + " where " + DELETE + " and " + DELETED_AT + " is null and " + some));
    }

    private String joined(List<String> key) {
        return rows.staged() + " join " + SQL.quote(into) + " t on " + deduplicator.verySameKey(key);
    }

    private String mark(String joined, String time) {
        return "update " + joined + " set " + DELETED_AT + " = " + time
                + (design.stamped() ? ", t." + ControlColumns.SYNCED_AT.name() + " = now(6)" : "");
    }

    /** Deletes one equal row for each delete. It takes two passes over the table, and one for each row of which some copies stay. */
    void equalRows() {
        if (!session.test("select exists (select 1 from " + rows.staged() + " where " + DELETE + ")")) {
            return;
        }
        String table = SQL.quote(into);
        String deletes = " join (select " + hash("s") + " as whole, count(*) as wanted from " + rows.staged()
                + " where " + DELETE + " group by 1) d on d.whole = " + hash("t");
        // Equal rows have nothing to tell them apart, so where only some of them go it takes a LIMIT.
        Map<String, Long> some = session.map(
                "select hex(d.whole), d.wanted from " + table + " t" + deletes
                        + " group by d.whole, d.wanted having count(*) > d.wanted",
                row -> row.getString(1),
                row -> row.getLong(2));
        some.forEach((whole, wanted) -> session.execute(
                "delete from " + table + " where " + hash(table) + " = x'" + whole + "' limit " + wanted));
        session.execute("delete t from " + table + " t" + deletes
                + some.keySet().stream()
                        .map(whole -> ", x'" + whole + "'")
                        .collect(joining("", " where d.whole not in (x''", ")")));
    }

    private String hash(String table) {
        return Overlap.hash(design, table, design.written().columnNames());
    }
}
