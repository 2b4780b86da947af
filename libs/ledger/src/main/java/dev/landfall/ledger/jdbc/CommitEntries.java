package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.LoggedChange;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.Purpose;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes the ledger entries that commit when a load is published: the table's model, cursor, schema changes and
 * offsets.
 */
record CommitEntries(Session session, LedgerSql sql, TablePath target) {

    /**
     * @param reader the run that must still have the partitions from which a stream's rows came
     */
    void record(Load load, TableModel model, List<String> ddl, long reader) {
        if (load.purpose() instanceof Purpose.Sync sync) {
            onTable(
                    "update @tables set published_load = ?, job = ?, model = ? where ",
                    load.id(),
                    LedgerSql.JSON.writeValueAsString(sync.owner()),
                    LedgerSql.JSON.writeValueAsString(model));
            if (!sync.shared()) {
                onTable("delete from @cursors where ");
            }
            confirm(sync.job(), sync.position());
            new RejectSettlement(session, sql, load)
                    .published(sync, ddl.stream().anyMatch(LoggedChange::creates));
            logChanges(load.runId(), ddl);
            Offsets offsets = sync.offsets();
            if (offsets != null) {
                new OffsetEntries(session, sql, offsets.stream(), reader).settle(offsets);
                new StreamTotals(session, sql).fold(load, sync.replaced() != null);
            }
        } else if (load.purpose() instanceof Purpose.Correction correction && correction.oneForOne()) {
            new RejectSettlement(session, sql, load).replayed(correction.replayed());
        } else if (load.purpose() instanceof Purpose.Correction correction) {
            new RejectSettlement(session, sql, load).mark("replayed", correction.replayed());
            if (!ddl.isEmpty()) {
                log(load.runId(), "applied", String.join(";\n", ddl));
            }
        }
    }

    void confirm(Job job, @Nullable String position) {
        onTable("update @tables set synced_at = " + sql.dialect().now() + " where ");
        if (position != null) {
            onTable("delete from @cursors where job = ? and ", job.fingerprint());
            session.execute(
                    sql.of(
                            "insert into @cursors (job, cursor_position, target_schema, target_table) values (?, ?, ?, ?)"),
                    job.fingerprint(),
                    position.getBytes(UTF_8),
                    target.schema(),
                    target.name());
        }
    }

    private void logChanges(long runId, List<String> ddl) {
        onTable("delete from @schema_changes where state in ('pending', 'approved') and ");
        if (!ddl.isEmpty()) {
            log(runId, "applied", String.join(";\n", ddl));
        }
    }

    void edited(long runId, List<String> ddl, @Nullable TableModel model) {
        if (model != null) {
            onTable("update @tables set model = ? where ", LedgerSql.JSON.writeValueAsString(model));
        }
        logChanges(runId, ddl);
    }

    void propose(long runId, List<String> ddl) {
        Map<String, Long> pending = session.map(
                sql.of("select ddl, id from @schema_changes where state = 'pending' and " + LedgerSql.TARGET_IS),
                row -> row.getString(1),
                row -> row.getLong(2),
                target.schema(),
                target.name());
        for (String statements : ddl) {
            if (pending.remove(statements) == null) {
                log(runId, "pending", statements);
            }
        }
        pending.values().forEach(id -> session.execute(sql.of("delete from @schema_changes where id = ?"), id));
    }

    void log(long runId, String state, String ddl) {
        session.execute(
                sql.of(
                        "insert into @schema_changes (run_id, state, ddl, target_schema, target_table) values (?, ?, ?, ?, ?)"),
                runId,
                state,
                ddl,
                target.schema(),
                target.name());
    }

    private void onTable(String start, Object... parameters) {
        sql.onTable(session, target, start, parameters);
    }
}
