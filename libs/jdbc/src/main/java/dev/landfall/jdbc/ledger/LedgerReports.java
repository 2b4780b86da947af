package dev.landfall.jdbc.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.core.ledger.RejectQuery;
import dev.landfall.core.ledger.StoredReject;
import dev.landfall.core.ledger.TableStatus;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the ledger tells a person. */
final class LedgerReports {
    private static final String LATEST_LOAD =
            "(select id from @loads where target_schema = t.target_schema and target_table = t.target_table"
                    + " and purpose = 'sync' order by run_id desc, id desc limit 1)";

    private final Session session;
    private final LedgerSql sql;

    LedgerReports(Session session, LedgerSql sql) {
        this.session = session;
        this.sql = sql;
    }

    List<TableStatus> status() {
        Map<Long, RowCounts> staged = new HashMap<>();
        session.query(
                        sql.of("select load_id, " + LedgerSql.COUNTS + " from @splits where finished_at is not null"),
                        row -> Map.entry(row.getLong("load_id"), LedgerSql.counts(row)))
                .forEach(split -> staged.merge(split.getKey(), split.getValue(), RowCounts::plus));
        TableLocks locks = new TableLocks(session, sql);
        Map<Long, Boolean> live = new HashMap<>();
        return session.query(
                sql.of("select l.*, " + sql.dialect().epochMillis("t.synced_at") + " as synced_at from @tables t"
                        + " join @loads l on l.id = " + LATEST_LOAD
                        + " order by t.target_schema, t.target_table"),
                row -> {
                    long runId = row.getLong("run_id");
                    TableStatus.State state = switch (row.getString("state")) {
                        case "published" -> TableStatus.State.PUBLISHED;
                        case "held" -> TableStatus.State.HELD;
                        case "failed" -> TableStatus.State.FAILED;
                        default ->
                            live.computeIfAbsent(runId, locks::isLive)
                                    ? TableStatus.State.RUNNING
                                    : TableStatus.State.INTERRUPTED;
                    };
                    long syncedAt = row.getLong("synced_at");
                    return new TableStatus(
                            LedgerSql.target(row),
                            row.getString("source"),
                            state,
                            runId,
                            staged.getOrDefault(row.getLong("id"), LedgerSql.counts(row)),
                            row.getString("message"),
                            syncedAt == 0 ? null : Instant.ofEpochMilli(syncedAt));
                });
    }

    /** Returns how many it handed over. */
    long rejects(RejectQuery query, Consumer<StoredReject> each) {
        long shown = 0;
        for (TablePath target : query.targets()) {
            shown += session.stream(
                    sql.of("select r.*, l.run_id from @loads l join @rejects r on r.load_id = l.id where "
                            + LedgerSql.TARGET_IS + (query.settledToo() ? "" : " and r.state = 'open'")
                            + " order by l.id, r.split, r.row_position, r.id limit ?"),
                    row -> each.accept(reject(target, row)),
                    target.schema(),
                    target.name(),
                    query.limit() - shown);
        }
        return shown;
    }

    private static StoredReject reject(TablePath target, ResultSet row) throws SQLException {
        Reject reject = new Reject(
                row.getLong("row_position"),
                new String(row.getBytes("row_key"), UTF_8),
                row.getString("column_name"),
                row.getString("reason"),
                new String(row.getBytes("row_json"), UTF_8));
        return new StoredReject(row.getLong("id"), target, row.getLong("run_id"), row.getInt("split"), reject);
    }
}
