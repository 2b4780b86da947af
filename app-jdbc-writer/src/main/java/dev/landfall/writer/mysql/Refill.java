package dev.landfall.writer.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import dev.landfall.writer.TableDesign;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes the staged rows into a table, in the session's transaction. That writes them twice, but whatever is attached to
 * the table stays, and any snapshot sees the old rows or the new.
 */
record Refill(
        Session session,
        MySqlServer server,
        TableDesign design,
        TablePath into,
        long runId,
        StagedRows rows,
        Sift sift) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    void write() {
        Write write = design.write();
        boolean exists = design.current() != null;
        if (exists && new Attachments(session, into).parents().contains(into)) {
            rows.expectParentsAmongThem();
        }
        if (write instanceof Write.Changes) {
            applyChanges(write.key());
        } else if (write instanceof Write.Upsert upsert) {
            sift.forUpsert(into, upsert);
            rows.apply(some -> upsert(write.key(), some));
        } else if (exists && write instanceof Write.Replace) {
            replace();
        } else {
            if (exists && write instanceof Write.Append append && append.cursor() != null) {
                new Overlap(session, design, rows, append.cursor()).drop();
            }
            rows.apply(some -> List.of(insert(some)));
        }
    }

    private void replace() {
        String delete = "from " + SQL.quote(into) + " where " + design.inSlice();
        Attachments attachments = new Attachments(session, into);
        List<String> referenced = attachments.referencedColumns(design.written().key(), server);
        if (referenced.isEmpty()) {
            // A table that the login cannot see may refer to these rows, and must not lose its own to a cascade.
            session.execute("set foreign_key_checks = 0");
            try {
                session.execute("delete " + delete);
            } finally {
                session.execute("set foreign_key_checks = 1");
            }
            rows.apply(some -> List.of(insert(some)));
            return;
        }
        design.checkFills(referenced);
        // Deleting a row that is about to come back would fail on other tables' foreign keys, or cascade into them.
        sift.rejectRepeated(referenced);
        String gone = delete + " and not exists (select 1 from " + rows.staged() + " where "
                + Sift.sameKey(referenced, SQL.quote(into)) + ")";
        if (rows.hasRejects()) {
            // A row that was rejected is not gone from the source, so what refers to it must stay.
            gone += attachments.andNoneRefersToIt();
        }
        if (!attachments.parents().contains(into)) {
            session.execute("delete " + gone);
            rows.apply(some -> upsert(referenced, some));
            return;
        }
        // InnoDB checks each row as it goes: children move to their new parents first, then the leaves go, and so on
        // up.
        rows.apply(some -> upsert(referenced, some));
        long deleted = 1;
        while (deleted > 0) {
            deleted = session.execute("delete ignore " + gone);
        }
        session.execute("delete " + gone);
    }

    private void applyChanges(List<String> key) {
        String delete = "s." + ControlColumns.DELETE.name();
        rows.apply(some -> List.of("delete t from " + SQL.quote(into) + " t join " + rows.staged() + " on "
                + Sift.sameKey(key, "t") + " and " + sift.identical(key) + " where " + delete + " and " + some));
        rows.remove(delete);
        sift.forUpsert(into, new Write.Upsert(key, null));
        rows.apply(some -> upsert(key, some));
    }

    /** What each filled column gets. */
    private Map<String, String> values() {
        Map<String, String> values = new LinkedHashMap<>();
        design.written().columnNames().forEach(column -> values.put(SQL.quote(column), "s." + SQL.quote(column)));
        values.putAll(LineLoad.stamps(design, runId));
        return values;
    }

    private String insert(String condition) {
        Map<String, String> values = values();
        return "insert into " + SQL.quote(into) + " (" + String.join(", ", values.keySet()) + ") select "
                + String.join(", ", values.values()) + " from " + rows.staged() + " where " + condition
                + (rows.keepsPositions() ? " order by s." + Stage.POSITION : "");
    }

    /**
     * Unlike ON DUPLICATE KEY UPDATE, this needs no unique index, matches by no other one, and spends no serial numbers.
     * The joins can use the index of either table.
     */
    private List<String> upsert(List<String> key, String condition) {
        String joined = rows.staged() + " join " + SQL.quote(into) + " t on " + Sift.sameKey(key, "t");
        String update = "update " + joined + " set "
                + values().entrySet().stream()
                        .map(value -> "t." + value.getKey() + " = " + value.getValue())
                        .collect(joining(", "))
                + " where " + condition + " and not ("
                + sift.identical(design.written().columnNames()) + ")";
        String isNew = rows.keepsPositions()
                ? "s." + Stage.POSITION + " not in (select s." + Stage.POSITION + " from " + joined + " where "
                        + condition + ")"
                : "not exists (select 1 from " + SQL.quote(into) + " t where " + Sift.sameKey(key, "t") + ")";
        return List.of(update, insert(condition + " and " + isNew));
    }
}
