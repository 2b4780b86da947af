package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.target.CommitId;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.ChangeLog;
import dev.landfall.ledger.ChosenName;
import dev.landfall.ledger.CommitLog;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.LastWrite;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Monitoring;
import dev.landfall.ledger.ParkedBacklog;
import dev.landfall.ledger.PruneRequest;
import dev.landfall.ledger.Pruned;
import dev.landfall.ledger.PublishedLoad;
import dev.landfall.ledger.RejectQuery;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.SplitQueue;
import dev.landfall.ledger.StoredReject;
import dev.landfall.ledger.TableRecord;
import dev.landfall.ledger.TableStatus;
import dev.landfall.ledger.UnfinishedLoad;
import dev.landfall.ledger.WorkerLease;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Ledger} in a JDBC database, which is either the target itself or a database apart from it. The classes of
 * this package hold the SQL that all databases share, and a {@link LedgerDialect} supplies the rest.
 */
public final class JdbcLedger implements Ledger {
    /** In SQL, the {@code once_key} of a load whose rows were found to be gone. No key has this digest. */
    static final String FORGOTTEN = "''";

    private final @Nullable Database database;
    private final LedgerSql sql;
    private final String sessionTag;
    private final Predicate<TablePath> listed;
    /** The greatest format that the ledger has been found to have. */
    private volatile int format;

    /** The session tag is what marks this process's sessions on the server. */
    public JdbcLedger(Database database, LedgerDialect dialect, String sessionTag) {
        this(database, dialect, sessionTag, table -> true);
    }

    /**
     * @param listed selects the tables that listings show, where several targets share the ledger. Locks and table
     *     names apply to all of the ledger's tables.
     */
    public JdbcLedger(
            @Nullable Database database, LedgerDialect dialect, String sessionTag, Predicate<TablePath> listed) {
        this.listed = listed;
        this.database = database;
        this.sql = new LedgerSql(dialect);
        this.sessionTag = sessionTag;
    }

    /** The ledger of a database that does not exist yet. It gives the answers of an empty ledger, and cannot be written. */
    public static JdbcLedger absent(LedgerDialect dialect) {
        return new JdbcLedger(null, dialect, "", table -> true);
    }

    Database database() {
        return requireNonNull(database, "The ledger's database does not exist");
    }

    /** The entries that commit together with a load's rows. */
    public LoadEntries entries(Load load) {
        return new LoadEntries(sql, load);
    }

    /** Returns the log of two-phase commits. Only a detached ledger has one. */
    public CommitLog commits() {
        return new JdbcCommitLog(this, sql);
    }

    /** Runs work that two processes must not do at the same time, such as creating what is missing. */
    public void exclusively(Consumer<Session> work) {
        try (Session session = database().session()) {
            sql.dialect().exclusively(session, () -> work.accept(session));
        }
    }

    @Override
    public Run startRun(String source) {
        return JdbcRun.start(database(), sql, sessionTag, source);
    }

    @Override
    public Run continueRun(long runId) {
        return JdbcRun.reopen(database(), sql, sessionTag, runId);
    }

    @Override
    public Map<ChosenName, TablePath> tableNames() {
        return read(
                Map.of(),
                session -> session.map(
                        sql.of("select * from @names"),
                        row -> new ChosenName(
                                new SourceName(
                                        row.getString("source_name"),
                                        new TablePath(row.getString("source_schema"), row.getString("source_table"))),
                                new TablePath(row.getString("target_schema"), row.getString("wish"))),
                        LedgerSql::target));
    }

    @Override
    public List<ParkedBacklog> backlogs() {
        return read(
                List.of(),
                session -> new ParkedMessages(session, sql)
                        .backlogs().stream()
                                .filter(backlog -> lists(backlog.target()))
                                .toList());
    }

    @Override
    public SplitQueue dispatch(String id) {
        return new JdbcSplitQueue(database(), sql, id);
    }

    @Override
    public List<String> abandonedDispatches(long ownRun) {
        return read(List.of(), session -> JdbcSplitQueue.abandoned(session, sql, ownRun));
    }

    @Override
    public WorkerLease lease(String dispatch, int worker) {
        return new JdbcWorkerLease(this, database(), sql, sessionTag, dispatch, worker);
    }

    @Override
    public ChangeLog changes() {
        return new JdbcChangeLog(this, sql);
    }

    @Override
    public Monitoring monitoring() {
        return new JdbcMonitoring(this, sql);
    }

    @Override
    public TableRecord table(TablePath target) {
        return read(
                TableRecord.EMPTY,
                session -> new TableRecord(
                        published(session, target, "t.published_load"),
                        unfinished(session, target),
                        session.map(
                                sql.of("select job, cursor_position from @cursors where " + LedgerSql.TARGET_IS),
                                row -> row.getString(1),
                                row -> new String(row.getBytes(2), UTF_8),
                                target.schema(),
                                target.name())));
    }

    @Override
    public Map<TablePath, Job> owners() {
        return read(
                Map.of(),
                session -> session.map(
                        sql.of("select target_schema, target_table, job from @tables where published_load is not null"),
                        LedgerSql::target,
                        row -> LedgerSql.JSON.readValue(row.getString("job"), Job.class)));
    }

    @Override
    public Set<String> writers(TablePath target) {
        String published = " from @loads where state = 'published' and purpose = 'sync' and " + LedgerSql.TARGET_IS;
        return read(
                Set.of(),
                session -> Set.copyOf(session.texts(
                        sql.of("select distinct job" + published + " and id >= (select coalesce(max(id), 0)" + published
                                + " and replaced = '')"),
                        target.schema(),
                        target.name(),
                        target.schema(),
                        target.name())));
    }

    @Override
    public boolean publishedOnce(TablePath target, Job job) {
        String published = " from @loads where state = 'published' and " + LedgerSql.TARGET_IS;
        return read(
                false,
                session -> !session.texts(
                                sql.of("select job" + published
                                        + " and job = ? and once_key = ? and id > (select coalesce(max(id), 0)"
                                        + published + " and replaced = '' and coalesce(once_key, " + FORGOTTEN + ") = "
                                        + FORGOTTEN + ")"),
                                target.schema(),
                                target.name(),
                                job.fingerprint(),
                                Digest.of(job.once().orElseThrow()),
                                target.schema(),
                                target.name())
                        .isEmpty());
    }

    @Override
    public boolean publishedRows(TablePath target, Job job) {
        String published = " from @loads where state = 'published' and " + LedgerSql.TARGET_IS;
        return read(
                false,
                session -> session.test(
                        sql.of("select count(*) > 0" + published + " and job = ? and rows_written > 0"
                                + " and (once_key is null or once_key <> " + FORGOTTEN + ")"
                                + " and id >= (select coalesce(max(id), 0)" + published + " and replaced = '')"),
                        target.schema(),
                        target.name(),
                        job.fingerprint(),
                        target.schema(),
                        target.name()));
    }

    @Override
    public List<TableStatus> status() {
        return read(
                List.of(),
                session -> new LedgerReports(session, sql)
                        .status(LedgerReports.LATEST_LOAD).stream()
                                .filter(table -> lists(table.target()))
                                .toList());
    }

    /** Whether listings show a table. They always show the ledger's own lists of unreadable and discarded messages. */
    boolean lists(TablePath table) {
        return table.schema().equals(TablePath.UNREADABLE.schema()) || listed.test(table);
    }

    /** The entries of the tables that listings show. */
    <V> Map<TablePath, V> listed(Map<TablePath, V> all) {
        Map<TablePath, V> shown = new LinkedHashMap<>(all);
        shown.keySet().removeIf(table -> !lists(table));
        return shown;
    }

    @Override
    public void rejects(RejectQuery query, Consumer<StoredReject> each) {
        read(0L, session -> new LedgerReports(session, sql).rejects(query, each));
    }

    @Override
    public void rejects(Collection<Long> ids, Consumer<StoredReject> each) {
        read(0L, session -> new LedgerReports(session, sql).rejects(ids, each));
    }

    @Override
    public Optional<PublishedLoad> publishedLoad(long loadId) {
        return read(Optional.empty(), session -> new LedgerReports(session, sql).publishedLoad(loadId));
    }

    @Override
    public List<LastWrite> lastWrites(TablePath target) {
        return read(List.of(), session -> new LedgerReports(session, sql).lastWrites(target));
    }

    @Override
    public Pruned prune(PruneRequest request, Consumer<CommitId> discard) {
        return read(Pruned.NOTHING, session -> new Pruning(session, sql, request, this::lists).prune(discard));
    }

    <T> T read(T withNoLedger, Function<Session, T> reading) {
        return readSince(1, withNoLedger, reading);
    }

    /** Reads what only the current format has. */
    <T> T readCurrent(T otherwise, Function<Session, T> reading) {
        return readSince(LedgerFormat.CURRENT, otherwise, reading);
    }

    private <T> T readSince(int needed, T otherwise, Function<Session, T> reading) {
        if (database == null) {
            return otherwise;
        }
        return database.call(session -> {
            if (format < needed) {
                format = LedgerFormat.stored(session, sql);
            }
            return format < needed ? otherwise : reading.apply(session);
        });
    }

    /** Writes outside any run, once the ledger has the current format. */
    void write(Consumer<Session> writing) {
        try (Session session = database().session()) {
            if (format < LedgerFormat.CURRENT) {
                LedgerFormat.migrate(session, sql);
                format = LedgerFormat.CURRENT;
            }
            writing.accept(session);
        }
    }

    @Override
    public Optional<TableRecord.Published> lastPublished(TablePath target, Job job) {
        String ofTable =
                " from @loads where state = 'published' and target_schema = t.target_schema and target_table = t.target_table";
        String load = "(select max(id)" + ofTable + " and purpose = 'sync' and job = '" + job.fingerprint()
                + "') and not exists (select 1" + ofTable + " and replaced = '' and id > l.id)";
        return read(Optional.empty(), session -> Optional.ofNullable(published(session, target, load)));
    }

    private TableRecord.@Nullable Published published(Session session, TablePath target, String load) {
        return session.first(
                        sql.of("select l.id, l.run_id, l.job, t.job as owner, t.model, " + LedgerSql.COUNTS + ", "
                                + sql.age("l.ended_at") + " as age,"
                                + " exists (select 1 from @runs r where r.id = l.run_id and r.ended_at is null) as unended"
                                + " from @tables t join @loads l on l.id = " + load
                                + " where t.target_schema = ? and t.target_table = ?"),
                        row -> new TableRecord.Published(
                                row.getLong("id"),
                                row.getLong("run_id"),
                                row.getString("job"),
                                LedgerSql.JSON.readValue(row.getString("owner"), Job.class),
                                LedgerSql.JSON.readValue(row.getString("model"), TableModel.class),
                                LedgerSql.counts(row),
                                !row.getBoolean("unended"),
                                Duration.ofMillis(row.getLong("age"))),
                        target.schema(),
                        target.name())
                .orElse(null);
    }

    private @Nullable UnfinishedLoad unfinished(Session session, TablePath target) {
        record Head(
                long id,
                String fingerprint,
                boolean resumable,
                long estimatedRows,
                long idleMillis,
                @Nullable String position) {}
        String lastCommit = "coalesce((select max(finished_at) from @splits where load_id = l.id), started_at)";
        Head head = session.first(
                        sql.of("select id, fingerprint, resumable, estimated_rows, " + sql.age(lastCommit)
                                + ", cursor_position from @loads l where state = 'staging' and " + LedgerSql.TARGET_IS),
                        row -> new Head(
                                row.getLong(1),
                                row.getString(2),
                                row.getBoolean(3),
                                row.getLong(4),
                                row.getLong(5),
                                LedgerSql.text(row.getBytes(6))),
                        target.schema(),
                        target.name())
                .orElse(null);
        if (head == null) {
            return null;
        }
        Map<Integer, RowCounts> finished = new HashMap<>();
        boolean hasChecksums = LedgerFormat.stored(session, sql) >= 2;
        Map<Integer, Long> checksums = new HashMap<>();
        List<Split> splits = session.query(
                sql.of("select * from @splits where load_id = ? order by split"),
                row -> {
                    if (row.getObject("finished_at") != null) {
                        finished.put(row.getInt("split"), LedgerSql.counts(row));
                        if (hasChecksums && row.getObject("checksum") != null) {
                            checksums.put(row.getInt("split"), row.getLong("checksum"));
                        }
                    }
                    return new Split(
                            row.getInt("split"),
                            new String(row.getBytes("bounds"), UTF_8),
                            new String(row.getBytes("description"), UTF_8));
                },
                head.id());
        return new UnfinishedLoad(
                JdbcCommitLog.commitId(session, sql, target, head.id()),
                head.fingerprint(),
                new SplitPlan(splits, head.resumable(), head.estimatedRows()),
                finished,
                checksums,
                sql.dialect().isDetached() ? JdbcCommitLog.committables(session, sql, head.id()) : List.of(),
                head.position(),
                Duration.ofMillis(head.idleMillis()));
    }
}
