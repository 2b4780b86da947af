package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.Committable;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.CommitIntent;
import dev.landfall.ledger.CommitLog;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.RowDigests;
import dev.landfall.ledger.SplitLog;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Records two-phase commits in the extra columns that a detached ledger has for them. */
record JdbcCommitLog(JdbcLedger ledger, LedgerSql sql) implements CommitLog {
    /** Stores the simple name of a sealed interface's record beside its fields. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
    private interface Named {}

    private static final JsonMapper JSON = JsonMapper.builder()
            .addMixIn(Write.class, Named.class)
            .addMixIn(SchemaChange.class, Named.class)
            .addMixIn(Purpose.class, Named.class)
            .build();

    @Override
    public SplitLog split(Load load, int split) {
        return new JdbcSplitLog(ledger.database(), sql, load, split);
    }

    @Override
    public List<Committable> committables(CommitId id) {
        return ledger.database().call(session -> committables(session, sql, id.number()));
    }

    static List<Committable> committables(Session session, LedgerSql sql, long loadId) {
        return session.query(
                sql.of("select committable from @splits where load_id = ? and finished_at is not null order by split"),
                row -> new Committable(new String(row.getBytes(1), UTF_8)),
                loadId);
    }

    @Override
    public void intend(long runId, CommitIntent intent) {
        ledger.database().transact(session -> {
            rehearseRecording(session, runId, intent);
            // Rolling back has released the locks that keep the table and a stream's partitions with this run.
            entries(runId, intent).fenceWithOffsets(session);
            session.execute(
                    sql.of("update @loads set commit_intent = ? where id = ?"),
                    JSON.writeValueAsBytes(intent),
                    intent.id().number());
        });
    }

    /** Records the commit and takes that back. The target's commit cannot be undone, so any obstacle must show beforehand. */
    private void rehearseRecording(Session session, long runId, CommitIntent intent) {
        session.execute("savepoint trial");
        entries(runId, intent).published(session, intent.spec().committedModel(), intent.ddl(), intent.counts());
        session.execute("rollback to savepoint trial");
    }

    @Override
    public List<CommitIntent> pending() {
        return ledger.read(
                List.of(),
                session -> session.query(
                        sql.of(
                                "select commit_intent from @loads where state = 'staging' and commit_intent is not null order by id"),
                        row -> JSON.readValue(row.getBytes(1), CommitIntent.class)));
    }

    @Override
    public void committed(long runId, CommitIntent intent, RowCounts counts, TableSchema schema) {
        ledger.database().transact(session -> {
            clearIntent(session, runId, intent.id());
            LoadEntries entries = entries(runId, intent);
            entries.retireRejectsOf(session, intent.spec().plan().superseded());
            entries.publishedAsIntended(session, intent.spec().committedModel(), intent.ddl(), counts);
            boolean replaces = intent.spec().plan().replacesAll();
            boolean byCursor = JdbcRowDigests.commit(session, sql, intent.id(), replaces);
            Optional<LastCommit> before = last(session, intent.id().table());
            boolean growing = intent.purpose() instanceof Purpose.Correction
                    ? before.filter(LastCommit::growing).isPresent()
                    : byCursor || !replaces;
            long rows = before.map(LastCommit::rows).orElse(0L) + counts.written() + counts.rejected();
            setLast(session, intent.id().table(), new LastCommit(intent.id(), schema, growing, rows));
        });
    }

    @Override
    public void committedNothing(long runId, CommitIntent intent) {
        ledger.database().transact(session -> {
            entries(runId, intent).published(session, intent.spec().committedModel(), intent.ddl(), intent.counts());
            JdbcRowDigests.commit(session, sql, intent.id(), false);
        });
    }

    @Override
    public void altered(long runId, TablePath table, @Nullable TableSchema schema) {
        ledger.database().transact(session -> {
            new TableLocks(session, sql).check(runId, table);
            last(session, table)
                    .ifPresent(last -> setLast(
                            session,
                            table,
                            schema == null ? null : new LastCommit(last.id(), schema, last.growing(), last.rows())));
        });
    }

    private void setLast(Session session, TablePath table, @Nullable LastCommit last) {
        if (last == null) {
            sql.onTable(session, table, "update @tables set last_commit = null where ");
        } else {
            sql.onTable(
                    session, table, "update @tables set last_commit = ? where ", (Object) JSON.writeValueAsBytes(last));
        }
    }

    @Override
    public void withdraw(long runId, CommitId id) {
        ledger.database().transact(session -> clearIntent(session, runId, id));
    }

    private void clearIntent(Session session, long runId, CommitId id) {
        new TableLocks(session, sql).check(runId, id.table());
        session.execute(sql.of("update @loads set commit_intent = null where id = ?"), id.number());
    }

    @Override
    public Optional<LastCommit> last(TablePath table) {
        return ledger.read(Optional.empty(), session -> last(session, table));
    }

    private Optional<LastCommit> last(Session session, TablePath table) {
        return session.first(
                sql.of("select last_commit from @tables where last_commit is not null and " + LedgerSql.TARGET_IS),
                row -> JSON.readValue(row.getBytes(1), LastCommit.class),
                table.schema(),
                table.name());
    }

    @Override
    public RowDigests rowDigests() {
        return new JdbcRowDigests(ledger, sql);
    }

    private LoadEntries entries(long runId, CommitIntent intent) {
        CommitId id = intent.id();
        return new LoadEntries(sql, new Load(id.number(), id.token(), runId, id.table(), 0, intent.purpose()));
    }

    /**
     * Fails if a commit to the table may have been made, and is not recorded yet. The lock waits for an intent that is
     * still being written, by a session whose client has lost its connection.
     */
    static void checkNonePending(Session session, LedgerSql sql, TablePath table) {
        if (sql.dialect().isDetached()
                && session.query(
                                sql.of("select commit_intent is not null from @loads where state = 'staging' and "
                                        + LedgerSql.TARGET_IS + " "
                                        + sql.dialect().shareLock()),
                                row -> row.getBoolean(1),
                                table.schema(),
                                table.name())
                        .contains(true)) {
            throw LandfallException.retryable("A commit to " + table + " was interrupted, and must be finished first.");
        }
    }

    /** Gives a new load its token, and clears away what the table's earlier loads have left unused. */
    static String begin(Session session, LedgerSql sql, TablePath table, long loadId) {
        if (!sql.dialect().isDetached()) {
            return "";
        }
        JdbcRowDigests.removeAbandoned(session, sql, table);
        String token = Digest.of(UUID.randomUUID().toString()).substring(0, 12);
        session.execute(sql.of("update @loads set commit_token = ? where id = ?"), token, loadId);
        return token;
    }

    static CommitId commitId(Session session, LedgerSql sql, TablePath table, long loadId) {
        return new CommitId(
                table,
                loadId,
                sql.dialect().isDetached()
                        ? session.texts(sql.of("select commit_token from @loads where id = ?"), loadId)
                                .get(0)
                        : "");
    }
}
