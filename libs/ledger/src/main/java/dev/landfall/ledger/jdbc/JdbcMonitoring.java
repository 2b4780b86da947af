package dev.landfall.ledger.jdbc;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.ContinuousRun;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.KnownRows;
import dev.landfall.ledger.Monitoring;
import dev.landfall.ledger.TableMark;
import dev.landfall.ledger.TableStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stores heartbeats, marks and row counts, and runs the queries of {@code status --check} on the ledger's other tables.
 */
record JdbcMonitoring(JdbcLedger ledger, LedgerSql sql) implements Monitoring {
    /** Whether the load {@code l} is a stream's. */
    private static final String IN_STREAM =
            "exists (select 1 from @runs where id = l.run_id and source like 'stream %')";

    static void heartbeat(Session session, LedgerSql sql, long runId, boolean limitsRejects, @Nullable String problem) {
        session.execute(
                sql.of("insert into @heartbeats (run_id, limits_rejects, trouble, seen_at) values (?, ?, ?, "
                                + sql.dialect().now() + ") ")
                        + sql.dialect().onDuplicate("run_id", List.of("trouble", "seen_at")),
                runId,
                limitsRejects,
                problem == null ? null : LedgerSql.storable(problem));
    }

    @Override
    public void heartbeat(long runId, boolean limitsRejects, @Nullable String problem) {
        ledger.write(session -> heartbeat(session, sql, runId, limitsRejects, problem));
    }

    @Override
    public Optional<ContinuousRun> run(long runId) {
        record Heartbeat(Duration silence, @Nullable String problem) {}
        Optional<Heartbeat> last = ledger.readCurrent(
                Optional.empty(),
                session -> session.first(
                        sql.of("select " + sql.age("seen_at") + ", trouble from @heartbeats where run_id = ?"),
                        row -> new Heartbeat(Duration.ofMillis(row.getLong(1)), row.getString(2)),
                        runId));
        return ledger.read(Optional.empty(), session -> {
            boolean live = new TableLocks(session, sql).isLive(runId);
            return session.first(
                    sql.of("select ended_at, os_user, host, pid from @runs where id = ?"),
                    row -> new ContinuousRun(
                            runId,
                            live
                                    ? ContinuousRun.State.LIVE
                                    : row.getObject(1) == null ? ContinuousRun.State.LOST : ContinuousRun.State.ENDED,
                            "%s on %s, process %s".formatted(row.getString(2), row.getString(3), row.getString(4)),
                            last.map(Heartbeat::silence).orElse(null),
                            last.map(Heartbeat::problem).orElse(null)),
                    runId);
        });
    }

    @Override
    public Map<String, List<Long>> streamRuns() {
        Map<String, List<Long>> runs = new TreeMap<>(allStreamRuns());
        if (sql.dialect().isDetached()) {
            runs.keySet().removeIf(this::writesToOtherTarget);
        }
        return runs;
    }

    /** Whether a stream has tables, and none of them is listed. */
    private boolean writesToOtherTarget(String stream) {
        List<TablePath> tables = ledger.read(
                List.of(),
                session -> session.query(
                        sql.of(
                                "select target_schema, target_table from @loads l join @runs r on r.id = l.run_id where r.source = ? union select target_schema, target_table from @parked where stream = ?"),
                        LedgerSql::target,
                        "stream " + stream,
                        stream));
        return !tables.isEmpty() && tables.stream().noneMatch(ledger::lists);
    }

    private Map<String, List<Long>> allStreamRuns() {
        return ledger.read(
                Map.of(),
                session -> session
                        .query(
                                sql.of("select distinct stream, run_id from @offsets where lane = ''"),
                                row -> Map.entry(row.getString(1), row.getLong(2)))
                        .stream()
                        .collect(Collectors.groupingBy(
                                Map.Entry::getKey,
                                TreeMap::new,
                                Collectors.mapping(Map.Entry::getValue, Collectors.toList()))));
    }

    @Override
    public List<TableMark> marks() {
        return ledger.readCurrent(List.of(), session -> new TableMarks(session, sql).inForce());
    }

    @Override
    public void mark(TableMark.Kind kind, long runId, Map<TablePath, String> details) {
        if (!details.isEmpty()) {
            ledger.write(session -> new TableMarks(session, sql).set(kind, runId, details));
        }
    }

    @Override
    public void unmark(TableMark.Kind kind, Collection<TablePath> tables) {
        if (!tables.isEmpty()) {
            ledger.write(session -> new TableMarks(session, sql).remove(kind, tables));
        }
    }

    /**
     * A stream updates its tables' bounds before each load, so they stay valid. Any other load is counted only
     * afterwards, if at all.
     */
    @Override
    public KnownRows knownRows(TablePath table) {
        return ledger.readCurrent(
                KnownRows.NONE,
                session -> session.first(
                                sql.of("select at_least, emptied from @row_counts c where " + LedgerSql.TARGET_IS
                                        + " and not exists (select 1 from @loads l"
                                        + " where l.target_schema = c.target_schema and l.target_table = c.target_table and l.state = 'published' and l.ended_at > c.counted_at and not "
                                        + IN_STREAM + ")"),
                                JdbcMonitoring::knownRows,
                                table.schema(),
                                table.name())
                        .orElse(KnownRows.NONE));
    }

    private static KnownRows knownRows(ResultSet row) throws SQLException {
        return new KnownRows(row.getLong("at_least"), row.getBoolean("emptied"));
    }

    @Override
    public void keepKnownRows(Map<TablePath, KnownRows> tables) {
        if (!tables.isEmpty()) {
            ledger.write(session -> session.executeBatch(
                    sql.of(
                                    "insert into @row_counts (target_schema, target_table, at_least, emptied, counted_at) values (?, ?, ?, ?, "
                                            + sql.dialect().now() + ") ")
                            + sql.dialect()
                                    .onDuplicate(
                                            "target_schema, target_table",
                                            List.of("at_least", "emptied", "counted_at")),
                    tables.entrySet().stream()
                            .map(table -> Arrays.<@Nullable Object>asList(
                                    table.getKey().schema(),
                                    table.getKey().name(),
                                    table.getValue().atLeast(),
                                    table.getValue().emptied()))
                            .toList()));
        }
    }

    @Override
    public Map<TablePath, Job> owners() {
        return ledger.listed(ledger.read(
                Map.of(),
                session -> session.map(
                        sql.of(
                                "select target_schema, target_table, job from @tables where job is not null order by target_schema, target_table"),
                        LedgerSql::target,
                        row -> LedgerSql.JSON.readValue(row.getString("job"), Job.class))));
    }

    @Override
    public Optional<String> lastSource(TablePath table) {
        return ledger.read(
                Optional.empty(),
                session -> session.first(
                        sql.of(
                                "select r.source from @tables t join @loads l on l.id = t.published_load join @runs r on r.id = l.run_id"
                                        + " where t.target_schema = ? and t.target_table = ?"),
                        row -> row.getString(1),
                        table.schema(),
                        table.name()));
    }

    @Override
    public List<TableStatus> lastEnded() {
        return ledger.read(
                List.of(), session -> new LedgerReports(session, sql).status(LedgerReports.LATEST_ENDED_LOAD));
    }

    @Override
    public Map<TablePath, Duration> parkedFor(boolean piecesToo) {
        return ledger.listed(ledger.readCurrent(
                Map.of(),
                session -> session.map(
                        sql.of("select target_schema, target_table, " + sql.age("min(parked_at)") + " from @parked"
                                + (piecesToo ? "" : " where piece in ('WHOLE', 'EDIT')")
                                + " group by target_schema, target_table"),
                        LedgerSql::target,
                        row -> Duration.ofMillis(row.getLong(3)))));
    }

    /** A sync that ends by itself always has a limit. Format 1 does not say whether a stream had one, or whether a sync followed. */
    @Override
    public Map<TablePath, Long> unlimitedRejects() {

        String unlimited = ledger.readCurrent(
                IN_STREAM,
                session -> "coalesce((select not limits_rejects from @heartbeats where run_id = l.run_id), " + IN_STREAM
                        + ")");
        return ledger.read(
                Map.of(),
                session -> session.map(
                        sql.of(
                                "select target_schema, target_table, sum(n) from (select load_id, count(*) as n from @rejects where state = 'open' group by load_id) r"
                                        + " join @loads l on l.id = r.load_id where l.state = 'published' and (l.purpose = 'mend' or "
                                        + unlimited
                                        + ") group by target_schema, target_table"),
                        LedgerSql::target,
                        row -> row.getLong(3)));
    }

    @Override
    public List<Reject> firstRejects(long loadId, int limit) {
        return ledger.read(List.of(), session -> new LedgerReports(session, sql).firstRejects(loadId, limit));
    }
}
