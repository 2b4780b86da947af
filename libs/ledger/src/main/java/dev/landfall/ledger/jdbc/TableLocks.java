package dev.landfall.ledger.jdbc;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two runs from loading one table. A table's epoch is the id of the run that claimed it last, and the table is
 * locked for as long as that run holds its one lock on the server. Ten thousand tables therefore cost the server a
 * single lock.
 */
final class TableLocks {
    private final Session session;
    private final LedgerSql sql;

    TableLocks(Session session, LedgerSql sql) {
        this.session = session;
        this.sql = sql;
    }

    /**
     * @param again whether the run claimed its tables before. It then cannot take back a table that a later run has
     *     claimed.
     */
    void take(long runId, Collection<TablePath> targets, boolean again) {
        Map<TablePath, Long> epochs = session.map(
                sql.of("select target_schema, target_table, epoch from @tables"),
                LedgerSql::target,
                row -> row.getLong("epoch"));
        Set<Long> earlier = new HashSet<>();
        List<List<@Nullable Object>> known = new ArrayList<>();
        List<List<@Nullable Object>> fresh = new ArrayList<>();
        for (TablePath target : targets) {
            Long epoch = epochs.get(target);
            if (epoch != null && epoch != runId && earlier.add(epoch)) {
                if (isLive(epoch)) {
                    throw held(target, "is being loaded by", epoch, " Wait for that run to end, or stop it.");
                } else if (again && epoch > runId) {
                    throw lost(target, epoch);
                }
            }
            (epoch == null ? fresh : known).add(List.of(runId, target.schema(), target.name()));
        }
        earlier.forEach(this::endSessionsOf);
        session.executeBatch(sql.of("update @tables set epoch = ? where " + LedgerSql.TARGET_IS), known);
        session.executeBatch(
                sql.of("insert into @tables (epoch, target_schema, target_table) values (?, ?, ?)"), fresh);
    }

    /** Fails unless the run holds the table. No other run can take the table until the session's transaction ends. */
    void check(long runId, TablePath target) {
        long epoch = session.number(
                sql.of("select epoch from @tables where " + LedgerSql.TARGET_IS + " "
                        + sql.dialect().shareLock()),
                target.schema(),
                target.name());
        if (epoch != runId) {
            throw lost(target, epoch);
        }
    }

    /** Fails if the run that took something last is alive, or took it from this process. */
    void checkFree(String what, long holder, boolean again) {
        if (again) {
            throw lost(what, holder);
        } else if (isLive(holder)) {
            throw held(what, "is running already, as", holder, " Stop that run, or give this one another --name.");
        }
    }

    boolean isLive(long runId) {
        return !sessionTagIfUnended(runId).isEmpty() && sql.dialect().isRunLocked(session, runId);
    }

    /** Ends the sessions of a run and of its workers. */
    void endSessionsOf(long runId) {
        session.texts(
                        sql.of(
                                "select session_tag from @runs where id = ? and ended_at is null union select session_tag"
                                        + " from @offers join @dispatches d on d.id = dispatch where run_id = ? and worker is not null"),
                        runId,
                        runId)
                .forEach(tag -> sql.dialect().endSessions(session, tag));
    }

    private List<String> sessionTagIfUnended(long runId) {
        return session.texts(sql.of("select session_tag from @runs where id = ? and ended_at is null"), runId);
    }

    private LandfallException lost(Object target, long epoch) {
        return held(target, "was taken over, while this run was cut off, by", epoch, "");
    }

    private LandfallException held(Object target, String how, long runId, String remedy) {
        String holder = session.first(
                        sql.of("select os_user, host, pid, " + sql.dialect().epochMillis("started_at")
                                + " from @runs where id = ?"),
                        row -> " (%s on %s, process %s, started %s)"
                                .formatted(
                                        row.getString(1),
                                        row.getString(2),
                                        row.getString(3),
                                        Instant.ofEpochSecond(row.getLong(4) / 1000)),
                        runId)
                .orElse("");
        return new LandfallException(
                LandfallException.Kind.ALREADY_RUNNING,
                target + " " + how + " run " + runId + holder + "." + remedy,
                null);
    }
}
