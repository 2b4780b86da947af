package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.LastWrite;
import dev.landfall.ledger.PublishedLoad;
import dev.landfall.ledger.RejectQuery;
import dev.landfall.ledger.RowOrigin;
import dev.landfall.ledger.StoredReject;
import dev.landfall.ledger.StreamRate;
import dev.landfall.ledger.TableStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the queries behind the reports that users see: the status of tables and the lists of rejects. */
final class LedgerReports {
    private static final int IDS_AT_ONCE = 500;

    /**
     * This leaves out a replay's own rejects, which only stand in for the replayed ones until the replay is published.
     */
    private static final String REJECTS =
            "select r.*, l.run_id, l.target_schema, l.target_table from @loads l join @rejects r on r.load_id = l.id where l.purpose <> 'replay' and ";

    /** The id of the latest sync of the table {@code t}. */
    static final String LATEST_LOAD =
            "(select id from @loads where target_schema = t.target_schema and target_table = t.target_table"
                    + " and purpose = 'sync' order by run_id desc, id desc limit 1)";

    /** Like {@link #LATEST_LOAD}, among the syncs that have ended. */
    static final String LATEST_ENDED_LOAD = LATEST_LOAD.replace(" order by", " and state <> 'staging' order by");

    private final Session session;
    private final LedgerSql sql;

    LedgerReports(Session session, LedgerSql sql) {
        this.session = session;
        this.sql = sql;
    }

    /** @param load an expression for the id of the load to show for the table {@code t} */
    List<TableStatus> status(String load) {
        Map<Long, RowCounts> staged = new HashMap<>();
        session.query(
                        sql.of("select load_id, " + LedgerSql.COUNTS + " from @splits where finished_at is not null"),
                        row -> Map.entry(row.getLong("load_id"), LedgerSql.counts(row)))
                .forEach(split -> staged.merge(split.getKey(), split.getValue(), RowCounts::plus));
        Map<TablePath, Long> open = session.map(
                sql.of(
                        "select target_schema, target_table, sum(n) from (select load_id, count(*) as n from @rejects where state = 'open' group by load_id) r"
                                + " join @loads l on l.id = r.load_id where l.purpose <> 'replay' group by target_schema, target_table"),
                LedgerSql::target,
                row -> row.getLong(3));
        Map<TablePath, Long> parked = session.map(
                sql.of("select target_schema, target_table, count(*) from @parked group by target_schema, target_table"
                        // Only a target elsewhere has messages gathered for it, and those are not late yet.
                        + (sql.dialect().isDetached()
                                ? " having min(parked_at) <= " + sql.dialect().now()
                                : "")),
                LedgerSql::target,
                row -> row.getLong(3));
        Map<TablePath, StreamRate> rates = new StreamRates(session, sql).live();
        TableLocks locks = new TableLocks(session, sql);
        Map<Long, Boolean> live = new HashMap<>();
        LedgerDialect dialect = sql.dialect();
        return session.query(
                sql.of("select l.*, t.job as owner, " + dialect.epochMillis("t.synced_at") + " as synced_at, "
                        + sql.age("coalesce(t.synced_at, l.started_at)") + " as age,"
                        + " l.state <> 'published' and t.synced_at > l.ended_at as confirmed,"
                        + " (select count(*) from @loads p where p.id = t.published_load and p.rows_written = 0"
                        + " and exists (select 1 from @rejects r where r.load_id = p.id and r.state = 'open')) as only_rejects"
                        + " from @tables t join @loads l on l.id = " + load
                        + " order by t.target_schema, t.target_table"),
                row -> {
                    long runId = row.getLong("run_id");
                    // A poll that finds nothing to load makes no load, yet shows that an earlier failure is over.
                    boolean confirmed = row.getBoolean("confirmed");
                    TableStatus.State state = switch (confirmed ? "published" : row.getString("state")) {
                        case "published" -> TableStatus.State.PUBLISHED;
                        case "held" -> TableStatus.State.HELD;
                        case "failed" -> TableStatus.State.FAILED;
                        default ->
                            live.computeIfAbsent(runId, locks::isLive)
                                    ? TableStatus.State.RUNNING
                                    : TableStatus.State.INTERRUPTED;
                    };
                    long syncedAt = row.getLong("synced_at");
                    String owner = row.getString("owner");
                    TablePath target = LedgerSql.target(row);
                    return new TableStatus(
                            target,
                            row.getString("source"),
                            state,
                            runId,
                            confirmed ? RowCounts.NONE : staged.getOrDefault(row.getLong("id"), LedgerSql.counts(row)),
                            withParked(confirmed ? null : row.getString("message"), parked.get(target)),
                            syncedAt == 0 ? null : Instant.ofEpochMilli(syncedAt),
                            Duration.ofMillis(row.getLong("age")),
                            owner == null ? null : LedgerSql.JSON.readValue(owner, Job.class),
                            open.getOrDefault(target, 0L),
                            row.getLong("only_rejects") > 0,
                            rates.get(target));
                });
    }

    private static @Nullable String withParked(@Nullable String message, @Nullable Long parked) {
        return parked == null
                ? message
                : (message == null ? "" : message.replaceFirst("\\.?$", ". ")) + "Messages parked in the ledger: "
                        + parked + ".";
    }

    Optional<PublishedLoad> publishedLoad(long loadId) {
        return session.first(
                sql.of(
                        "select run_id, " + sql.dialect().epochMillis("started_at")
                                + ", rows_read, origin from @loads where id = ? and state = 'published' and origin is not null"),
                row -> new PublishedLoad(
                        loadId,
                        row.getLong(1),
                        Instant.ofEpochMilli(row.getLong(2)),
                        row.getLong(3),
                        LedgerSql.JSON.readValue(row.getString(4), RowOrigin.class)),
                loadId);
    }

    List<LastWrite> lastWrites(TablePath target) {
        return session.query(
                sql.of(
                        "select max(id), job, purpose, replaced from @loads where state = 'published' and (rows_written > 0 or replaced is not null) and "
                                + LedgerSql.TARGET_IS + " group by job, purpose, replaced"),
                row -> new LastWrite(
                        row.getLong(1), row.getString(2), row.getString(3).equals("replay"), row.getString(4)),
                target.schema(),
                target.name());
    }

    /** Returns the number of rejects found. */
    long rejects(Collection<Long> ids, Consumer<StoredReject> each) {
        List<Long> all = List.copyOf(ids);
        long found = 0;
        for (int from = 0; from < all.size(); from += IDS_AT_ONCE) {
            List<Long> some = all.subList(from, Math.min(from + IDS_AT_ONCE, all.size()));
            found += session.stream(
                    sql.of(REJECTS + "r.id in " + LedgerSql.list(some)), row -> each.accept(reject(row)));
        }
        return found;
    }

    /** Returns the number of rejects found. */
    long rejects(RejectQuery query, Consumer<StoredReject> each) {
        long shown = 0;
        for (TablePath target : query.targets()) {
            shown += session.stream(
                    sql.of(REJECTS
                            + LedgerSql.TARGET_IS + (query.settledToo() ? "" : " and r.state = 'open'")
                            + " order by l.id, r.split, r.row_position, r.id limit ?"),
                    row -> each.accept(reject(row)),
                    target.schema(),
                    target.name(),
                    query.limit() - shown);
        }
        return shown;
    }

    List<Reject> firstRejects(long loadId, int limit) {
        return session.query(
                sql.of(REJECTS + "l.id = ? and r.state = 'open' order by r.split, r.row_position, r.id limit ?"),
                row -> reject(row).reject(),
                loadId,
                limit);
    }

    private static StoredReject reject(ResultSet row) throws SQLException {
        Reject reject = new Reject(
                row.getLong("row_position"),
                new String(row.getBytes("row_key"), UTF_8),
                row.getString("column_name"),
                row.getString("reason"),
                new String(row.getBytes("row_json"), UTF_8),
                row.getBoolean("converted"));
        return new StoredReject(
                row.getLong("id"),
                LedgerSql.target(row),
                row.getLong("run_id"),
                row.getLong("load_id"),
                row.getInt("split"),
                row.getBoolean("at_publish"),
                StoredReject.State.valueOf(row.getString("state").toUpperCase(Locale.ROOT)),
                reject);
    }
}
