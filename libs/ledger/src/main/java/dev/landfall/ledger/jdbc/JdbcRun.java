package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.ChosenName;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.Run;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Run} in a JDBC ledger. It keeps one session open to hold the run's lock, so the server releases the lock,
 * and with it the claimed tables, when the process dies.
 */
final class JdbcRun implements Run {
    private final Database database;
    private final LedgerSql sql;
    private final Session lockSession;
    private final long id;
    private final boolean continued;

    private JdbcRun(Database database, LedgerSql sql, boolean continued, Function<Session, Long> register) {
        this.database = database;
        this.sql = sql;
        this.continued = continued;
        this.lockSession = database.session();
        try {
            this.id = register.apply(lockSession);
            sql.dialect().lockRun(lockSession, id);
        } catch (RuntimeException e) {
            lockSession.discard();
            throw e;
        }
    }

    static JdbcRun start(Database database, LedgerSql sql, String sessionTag, String source) {
        return new JdbcRun(database, sql, false, session -> {
            LedgerFormat.migrate(session, sql);
            return sql.dialect()
                    .insert(
                            session,
                            sql.of(
                                    "insert into @runs (source, os_user, host, pid, session_tag) values (?, ?, ?, ?, ?)"),
                            source,
                            System.getProperty("user.name"),
                            hostName(),
                            ProcessHandle.current().pid(),
                            sessionTag);
        });
    }

    static JdbcRun reopen(Database database, LedgerSql sql, String sessionTag, long id) {
        return new JdbcRun(database, sql, true, session -> {
            new TableLocks(session, sql).endSessionsOf(id);
            session.execute(sql.of("update @runs set session_tag = ? where id = ?"), sessionTag, id);
            return id;
        });
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "an unnamed host";
        }
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public synchronized void claim(Collection<TablePath> targets, Map<ChosenName, TablePath> names) {
        int longest = sql.dialect().longestTableName();
        for (TablePath table : targets) {
            if (table.name().codePoints().count() > longest) {
                throw LandfallException.usage(
                        "%s has more than the %s characters that this ledger keeps of a name. Choose a shorter path, or a ledger in PostgreSQL."
                                .formatted(table, longest));
            }
        }

        sql.dialect().exclusively(lockSession, () -> {
            new TableLocks(lockSession, sql).take(id, targets, continued);
            Set<TablePath> named = new HashSet<>(
                    lockSession.query(sql.of("select target_schema, target_table from @names"), LedgerSql::target));
            List<List<@Nullable Object>> rows = new ArrayList<>();
            names.forEach((chosen, target) -> {
                if (named.add(target)) {
                    SourceName source = chosen.source();
                    rows.add(List.of(
                            target.schema(),
                            target.name(),
                            source.source(),
                            source.table().schema(),
                            source.table().name(),
                            chosen.wish().name()));
                }
            });
            lockSession.executeBatch(
                    sql.of("insert into @names (target_schema, target_table, source_name, source_schema, source_table,"
                            + " wish) values (?, ?, ?, ?, ?, ?)"),
                    rows);
        });
        sql.dialect().recover(lockSession, id, targets);
    }

    @Override
    public Load begin(TablePath target, Purpose purpose, String fingerprint, SplitPlan plan) {
        try (Session session = database.session()) {
            session.begin();
            Load load = insertLoad(session, target, purpose, fingerprint, plan);
            List<List<@Nullable Object>> splits = new ArrayList<>();
            for (Split split : plan.splits()) {
                splits.add(List.of(
                        load.id(),
                        split.number(),
                        split.bounds().getBytes(UTF_8),
                        split.description().getBytes(UTF_8)));
            }
            session.executeBatch(
                    sql.of("insert into @splits (load_id, split, bounds, description) values (?, ?, ?, ?)"), splits);
            session.commit();
            return load;
        }
    }

    private Load insertLoad(Session session, TablePath target, Purpose purpose, String fingerprint, SplitPlan plan) {
        new TableLocks(session, sql).check(id, target);
        JdbcCommitLog.checkNonePending(session, sql, target);
        Purpose.Sync sync = purpose instanceof Purpose.Sync given ? given : null;
        String position = sync == null ? null : sync.position();
        long loadId = sql.dialect()
                .insert(
                        session,
                        sql.of(
                                "insert into @loads (target_schema, target_table, run_id, source, job, purpose, replaced,"
                                        + " cursor_position, state, fingerprint, resumable, estimated_rows, once_key)"
                                        + " values (?, ?, ?, ?, ?, ?, ?, ?, 'staging', ?, ?, ?, ?)"),
                        target.schema(),
                        target.name(),
                        id,
                        purpose.job().source().toString(),
                        purpose.job().fingerprint(),
                        purpose instanceof Purpose.Correction correction
                                ? (correction.oneForOne() ? "replay" : "mend")
                                : "sync",
                        sync == null ? null : sync.replaced(),
                        position == null ? null : position.getBytes(UTF_8),
                        fingerprint,
                        plan.resumable(),
                        plan.estimatedRows(),
                        sync == null ? null : sync.job().once().map(Digest::of).orElse(null));
        return new Load(
                loadId,
                JdbcCommitLog.begin(session, sql, target, loadId),
                id,
                target,
                plan.splits().size(),
                purpose);
    }

    @Override
    public void forget(TablePath target, long loadId) {
        holding(target, session -> {
            // A commit whose connection was cut may have published it since it was seen to be unfinished.
            if (session.execute(sql.of("delete from @loads where id = ? and state = 'staging'"), loadId) > 0) {
                session.execute(sql.of("delete from @rejects where load_id = ?"), loadId);
                session.execute(sql.of("delete from @splits where load_id = ?"), loadId);
            }
        });
    }

    @Override
    public void forgetLoads(TablePath target, boolean keysToo) {
        holding(
                target,
                session -> session.execute(
                        sql.of("update @loads set once_key = " + JdbcLedger.FORGOTTEN
                                + " where state = 'published' and "
                                + (keysToo ? "" : "once_key is null and ")
                                + LedgerSql.TARGET_IS),
                        target.schema(),
                        target.name()));
    }

    @Override
    public void adopt(TablePath target, long loadId) {
        holding(target, session -> session.execute(sql.of("update @loads set run_id = ? where id = ?"), id, loadId));
    }

    @Override
    public void confirm(TablePath target, Job job, @Nullable String position) {
        holding(target, session -> new CommitEntries(session, sql, target).confirm(job, position));
    }

    @Override
    public void propose(TablePath target, List<String> ddl) {
        holding(target, session -> new CommitEntries(session, sql, target).propose(id, ddl));
    }

    @Override
    public void fail(
            TablePath target, Purpose purpose, @Nullable Load load, RowCounts counts, LandfallException failure) {
        holding(target, session -> {
            Load failed =
                    load != null ? load : insertLoad(session, target, purpose, "", new SplitPlan(List.of(), false, 0));
            String state = failure.kind() == LandfallException.Kind.HELD ? "held" : "failed";
            new LoadEntries(sql, failed).end(session, state, counts, failure.getMessage());
            if (counts.rejected() > 0) {
                new RejectSettlement(session, sql, failed).retireUnpublished();
            }
        });
    }

    @Override
    public void barResume(TablePath target, long loadId) {
        holding(target, session -> session.execute(sql.of(LoadEntries.BAR_RESUME), loadId));
    }

    private void holding(TablePath target, Consumer<Session> work) {
        database.transact(session -> {
            new TableLocks(session, sql).check(id, target);
            JdbcCommitLog.checkNonePending(session, sql, target);
            work.accept(session);
        });
    }

    @Override
    public OffsetStore offsetStore(String stream) {
        return new JdbcOffsetStore(database, sql, this, lockSession, stream);
    }

    @Override
    public synchronized void heartbeat(boolean limitsRejects, @Nullable String problem) {
        JdbcMonitoring.heartbeat(lockSession, sql, id, limitsRejects, problem);
    }

    @Override
    public synchronized void finish(boolean succeeded) {
        // A run that leaves a commit unfinished counts as interrupted, so that the next does not append the same rows
        // again.
        if (sql.dialect().isDetached()
                && lockSession.test(
                        sql.of("select count(*) > 0 from @loads where run_id = ? and commit_intent is not null"), id)) {
            return;
        }
        lockSession.execute(
                sql.of("update @runs set ended_at = current_timestamp(6), succeeded = ? where id = ?"), succeeded, id);
    }

    @Override
    public void close() {
        lockSession.discard();
    }
}
