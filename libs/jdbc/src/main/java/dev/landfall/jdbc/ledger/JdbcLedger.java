package dev.landfall.jdbc.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.ledger.RejectQuery;
import dev.landfall.core.ledger.Run;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.ledger.StoredReject;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.ledger.TableStatus;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The ledger in a JDBC target. */
public final class JdbcLedger implements Ledger {
    private final Database database;
    private final LedgerSql sql;
    private final String sessionTag;
    private volatile boolean exists;

    /** The session tag is what marks this process's sessions on the server. */
    public JdbcLedger(Database database, LedgerDialect dialect, String sessionTag) {
        this.database = database;
        this.sql = new LedgerSql(dialect);
        this.sessionTag = sessionTag;
    }

    /** The entries that commit together with a load's rows. */
    public LoadEntries entries(Load load) {
        return new LoadEntries(sql, load);
    }

    /** Runs work that two processes must not do at the same time, such as creating what is missing. */
    public void exclusively(Consumer<Session> work) {
        try (Session session = database.session()) {
            sql.dialect().exclusively(session, () -> work.accept(session));
        }
    }

    @Override
    public Run startRun(String source) {
        return JdbcRun.start(database, sql, sessionTag, source);
    }

    @Override
    public Run continueRun(long runId) {
        return JdbcRun.reopen(database, sql, sessionTag, runId);
    }

    @Override
    public Map<SourceName, TablePath> tableNames() {
        return read(
                Map.of(),
                session -> session
                        .query(
                                sql.of("select * from @names"),
                                row -> Map.entry(
                                        new SourceName(
                                                row.getString("source_name"),
                                                new TablePath(
                                                        row.getString("source_schema"), row.getString("source_table"))),
                                        LedgerSql.target(row)))
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    @Override
    public TableRecord table(TablePath target) {
        return read(
                TableRecord.EMPTY, session -> new TableRecord(published(session, target), unfinished(session, target)));
    }

    @Override
    public List<TableStatus> status() {
        return read(List.of(), session -> new LedgerReports(session, sql).status());
    }

    @Override
    public void rejects(RejectQuery query, Consumer<StoredReject> each) {
        read(0L, session -> new LedgerReports(session, sql).rejects(query, each));
    }

    private <T> T read(T withNoLedger, Function<Session, T> reading) {
        return database.call(session -> {
            if (!exists && LedgerFormat.stored(session, sql) == 0) {
                return withNoLedger;
            }
            exists = true;
            return reading.apply(session);
        });
    }

    private TableRecord.@Nullable Published published(Session session, TablePath target) {
        return session.first(
                        sql.of("select l.id, t.job, t.model, " + LedgerSql.COUNTS
                                + " from @tables t join @loads l on l.id = t.published_load"
                                + " where t.target_schema = ? and t.target_table = ?"),
                        row -> new TableRecord.Published(
                                row.getLong("id"),
                                LedgerSql.JSON.readValue(row.getString("job"), Job.class),
                                LedgerSql.JSON.readValue(row.getString("model"), TableModel.class),
                                LedgerSql.counts(row)),
                        target.schema(),
                        target.name())
                .orElse(null);
    }

    private @Nullable UnfinishedLoad unfinished(Session session, TablePath target) {
        record Head(long id, String fingerprint, boolean resumable, long estimatedRows, long idleMillis) {}
        String lastCommit = "coalesce((select max(finished_at) from @splits where load_id = l.id), started_at)";
        Head head = session.first(
                        sql.of("select id, fingerprint, resumable, estimated_rows, "
                                + sql.dialect().epochMillis("current_timestamp(6)") + " - "
                                + sql.dialect().epochMillis(lastCommit)
                                + " from @loads l where state = 'staging' and " + LedgerSql.TARGET_IS),
                        row -> new Head(
                                row.getLong(1), row.getString(2), row.getBoolean(3), row.getLong(4), row.getLong(5)),
                        target.schema(),
                        target.name())
                .orElse(null);
        if (head == null) {
            return null;
        }
        Map<Integer, RowCounts> finished = new HashMap<>();
        List<Split> splits = session.query(
                sql.of("select * from @splits where load_id = ? order by split"),
                row -> {
                    if (row.getObject("finished_at") != null) {
                        finished.put(row.getInt("split"), LedgerSql.counts(row));
                    }
                    return new Split(
                            row.getInt("split"),
                            new String(row.getBytes("bounds"), UTF_8),
                            new String(row.getBytes("description"), UTF_8));
                },
                head.id());
        return new UnfinishedLoad(
                head.id(),
                head.fingerprint(),
                new SplitPlan(splits, head.resumable(), head.estimatedRows()),
                finished,
                Duration.ofMillis(head.idleMillis()));
    }
}
