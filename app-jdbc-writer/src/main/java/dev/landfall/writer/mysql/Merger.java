package dev.landfall.writer.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlServer;
import dev.landfall.writer.SupersededRows;
import dev.landfall.writer.TableDesign;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Publishes a load by writing the staged rows into a table, in the session's transaction. {@link Publisher} uses it
 * where the staging table cannot be renamed into place. This writes the rows twice, but the table keeps its triggers
 * and foreign keys, and any snapshot sees either the old rows or the new.
 */
record Merger(
        Session session,
        MySqlServer server,
        TableDesign design,
        TablePath into,
        long runId,
        StagedRows rows,
        Deduplicator deduplicator) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;

    void write() {
        Write write = design.write();
        boolean exists = design.current() != null;
        if (exists && new TableDependencies(session, into).parents().contains(into)) {
            rows.expectParentsAmongThem();
        }
        SupersededRows.remove(session, SQL.quote(into), "cast(%s as binary)", design);
        if (write instanceof Write.Changes changes) {
            applyChanges(changes);
        } else if (write instanceof Write.Upsert upsert) {
            deduplicator.forUpsert(into, upsert);
            rows.apply(some -> upsert(write.key(), some));
        } else if (exists && write instanceof Write.Replace) {
            replace();
        } else {
            if (exists && write instanceof Write.Append append && append.cursor() != null) {
                new Overlap(session, design, rows, append.cursor()).drop();
            }
            add();
        }
    }

    /** Adds the rows in the order in which they were read, and lets the server settle those whose keys are taken. */
    private void add() {
        switch (design.plan().onDuplicate()) {
            case REJECT -> rows.apply(some -> List.of(insert(some)));
            case REPLACE -> rows.apply(some -> List.of(copy("replace", some)));
            case UPDATE ->
                rows.apply(some -> List.of(insert(some)
                        + values().keySet().stream()
                                .map(column -> column + " = values(" + column + ")")
                                .collect(joining(", ", " on duplicate key update ", ""))));
            case SKIP -> addUnlessThere();
        }
    }

    /** INSERT IGNORE would also let bad values in, changed. A variable outlives a rollback, so each attempt counts apart. */
    private void addUnlessThere() {
        TableSchema written = design.written();
        String column = SQL.quote((written.key().isEmpty() ? written.columnNames() : written.key()).get(0));
        String keep = " on duplicate key update %1$s = if((@landfall_met := @landfall_met + 1) > 0, %2$s.%1$s, null)"
                .formatted(column, SQL.quote(into));
        session.execute("set @landfall_skipped = 0");
        rows.apply(some -> List.of(
                "set @landfall_met = 0",
                insert(some) + keep,
                "set @landfall_skipped = @landfall_skipped + @landfall_met"));
        rows.countFiltered(session.number("select @landfall_skipped"));
    }

    private void replace() {
        TableDependencies dependencies = new TableDependencies(session, into);
        List<String> key = dependencies.identifyingColumns(design.written().key(), server);
        if (key.isEmpty()) {
            ServerTime.during(session, design, () -> clear(dependencies));
            add();
            return;
        }
        design.checkFills(key);
        // Deleting a row that is about to come back would fail on other tables' foreign keys, or cascade into them.
        deduplicator.rejectRepeated(key);
        LostRows lost = new LostRows(session, server, design, dependencies, rows, key);
        if (!lost.refersToItself()) {
            ServerTime.during(session, design, lost::delete);
            rows.apply(some -> upsert(key, some));
            return;
        }
        ServerTime.during(session, design, lost::rejectOrphans);
        // Children move to their new parents before the old ones go.
        rows.apply(some -> upsert(key, some));
        // A cascade can still come round, by rows outside the slice, another table or a column that is not loaded.
        String countIntact = "select count(*) + ifnull(sum("
                + deduplicator.identical(design.written().columnNames()) + "), 0) from " + rows.staged() + " join "
                + SQL.quote(into) + " t on " + Deduplicator.sameKey(key, "t");
        long before = session.number(countIntact);
        ServerTime.during(session, design, lost::delete);
        if (session.number(countIntact) != before) {
            throw LandfallException.failed(
                    "Deleting the rows that the source of %s has lost would cascade into rows that it still has, so the table was left as it is. Load their parents too, or use --mode upsert."
                            .formatted(into));
        }
    }

    /** Deletes all rows that are being replaced, where no foreign key is known to refer to them. */
    private void clear(TableDependencies dependencies) {
        Runnable delete = () -> session.execute("delete from " + SQL.quote(into) + " where " + design.inSlice());
        List<String> key =
                dependencies.mayBeReferredTo(server) ? dependencies.likelyReferenced(design.written()) : List.of();
        if (key.isEmpty()) {
            delete.run();
        } else {
            new LostRows(session, server, design, dependencies, rows, key).applyHiddenForeignKeys();
            LostRows.withoutCascading(session, delete);
        }
    }

    private void applyChanges(Write.Changes changes) {
        List<String> key = changes.key();
        String delete = "s." + ControlColumns.DELETE.name();
        Removals removals = new Removals(session, design, into, rows, deduplicator);
        if (key.isEmpty()) {
            rows.apply(some -> List.of(insert("not " + delete + " and " + some)));
            removals.equalRows();
            return;
        } else if (changes.whole()) {
            removals.lost(changes);
        }
        if (!changes.soft()) {
            rows.apply(some -> List.of("delete t from " + SQL.quote(into) + " t join " + rows.staged() + " on "
                    + deduplicator.verySameKey(key) + " where " + delete + " and " + some));
            rows.remove(delete);
        }
        if (changes.partial()) {
            rows.rejectAll(
                    "not exists (select 1 from " + SQL.quote(into) + " t where " + Deduplicator.sameKey(key, "t") + ")",
                    Write.Changes.INCOMPLETE);
        }
        if (changes.soft()) {
            if (deduplicator.hasText(key)) {
                removals.markDeleted(key);
                deduplicator.forSoftDeletes(into, key);
            }
            rows.apply(some -> upsert(key, "not " + delete + " and " + some));
            removals.mark(key);
        } else {
            deduplicator.forUpsert(into, new Write.Upsert(key, null));
            rows.apply(some -> upsert(key, some));
        }
    }

    /** What each filled column gets. */
    private Map<String, String> values() {
        Map<String, String> values = new LinkedHashMap<>();
        design.written().columnNames().forEach(column -> values.put(SQL.quote(column), "s." + SQL.quote(column)));
        values.putAll(LineLoad.stamps(design, runId));
        return values;
    }

    private String insert(String condition) {
        return copy("insert", condition);
    }

    private String copy(String verb, String condition) {
        Map<String, String> values = values();
        return verb + " into " + SQL.quote(into) + " (" + String.join(", ", values.keySet()) + ") select "
                + String.join(", ", values.values()) + " from " + rows.staged() + " where " + condition
                + (rows.keepsPositions() ? " order by s." + StagingTable.POSITION : "");
    }

    /**
     * Unlike ON DUPLICATE KEY UPDATE, this needs no unique index, matches by no other one, and spends no serial numbers.
     * The joins can use the index of either table.
     */
    private List<String> upsert(List<String> key, String condition) {
        String joined = rows.staged() + " join " + SQL.quote(into) + " t on " + Deduplicator.sameKey(key, "t");
        String update = "update " + joined + " set "
                + values().entrySet().stream()
                        .map(value -> "t." + value.getKey() + " = " + value.getValue())
                        .collect(joining(", "))
                + " where " + condition + " and not ("
                + deduplicator.identical(design.written().columnNames()) + ")";
        String isNew = rows.keepsPositions()
                ? "s." + StagingTable.POSITION + " not in (select s." + StagingTable.POSITION + " from " + joined
                        + " where " + condition + ")"
                : "not exists (select 1 from " + SQL.quote(into) + " t where " + Deduplicator.sameKey(key, "t") + ")";
        return List.of(update, insert(condition + " and " + isNew));
    }
}
