package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.CommitId;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.PruneRequest;
import dev.landfall.ledger.Pruned;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/**
 * Removes history that the present state does not need. Each statement removes one batch, so that running jobs are not
 * held up.
 */
final class Pruning {
    private static final int BATCH = 1000;

    /**
     * The next poll may read a replayed row of a keyless table again, and only its reject shows that the row is in the
     * table.
     */
    private static final String GUARDS_AGAINST_DOUBLING = "(r.state = 'replayed' and length(r.row_key) = 0"
            + " and l.cursor_position is not null and exists (select 1 from @tables t where t.published_load = l.id))";

    /** The table {@code t} was never loaded and no message is parked for it, as happens after a misspelt name. */
    private static final String NEVER_LOADED =
            "(l.state = 'failed' and t.synced_at is null and not exists (select 1 from @parked p"
                    + " where p.target_schema = t.target_schema and p.target_table = t.target_table))";

    private final Session session;
    private final LedgerSql sql;
    private final PruneRequest request;
    private final long cutoff;
    private final Set<Long> neededRuns = new HashSet<>();

    /** The loads of tables that lie elsewhere than the target, where several targets share the ledger. They stay whole. */
    private final Set<Long> otherLoads = new HashSet<>();

    Pruning(Session session, LedgerSql sql, PruneRequest request, Predicate<TablePath> inTarget) {
        this.session = session;
        this.sql = sql;
        this.request = request;
        this.cutoff = session.number(
                        "select " + sql.dialect().epochMillis(sql.dialect().now()))
                - request.olderThan().toMillis();
        if (sql.dialect().isDetached()) {
            session.map(
                            sql.of("select id, target_schema, target_table from @loads"),
                            row -> row.getLong("id"),
                            LedgerSql::target)
                    .forEach((load, table) -> {
                        if (!inTarget.test(table)) {
                            otherLoads.add(load);
                        }
                    });
        }
    }

    Pruned prune(Consumer<CommitId> discard) {
        Set<Long> neededLoads = neededLoads();
        long rejects = rejects();
        long loads = loads(neededLoads);
        long runs = runs();
        if (!request.dryRun() && LedgerFormat.stored(session, sql) >= 2) {
            session.execute(sql.of("delete from @heartbeats where run_id not in (select id from @runs)"));
        }
        return new Pruned(runs, loads, rejects, stagingTables(discard));
    }

    private String isOld(String time) {
        return sql.dialect().epochMillis(time) + " < " + cutoff;
    }

    /** A list of unreadable or discarded messages is published as it starts, and has no time of ending. */
    private String loadIsOld() {
        return "(l.state <> 'staging' and " + isOld("coalesce(l.ended_at, l.started_at)") + ")";
    }

    private String rejectIsPrunable() {
        return "(not " + GUARDS_AGAINST_DOUBLING
                + (request.openRejectsToo() ? ")" : " and (r.state <> 'open' or l.purpose = 'replay'))");
    }

    /**
     * Returns the loads to keep: each table's published load and its latest load; the last load of each job whose rows
     * the table may still hold; and, where rejects stay open, the loads that tell a replay what was written later.
     */
    private Set<Long> neededLoads() {
        Set<Long> needed = new HashSet<>(ids("select published_load from @tables"));
        needed.addAll(otherLoads);
        needed.addAll(ids("select l.id from @tables t join @loads l on l.id = " + LedgerReports.LATEST_LOAD
                + " where not " + NEVER_LOADED));
        needed.addAll(ids(
                "select max(l.id) from @loads l left join (select target_schema, target_table, max(id) as id from @loads"
                        + " where state = 'published' and replaced = '' group by target_schema, target_table) whole"
                        + " on whole.target_schema = l.target_schema and whole.target_table = l.target_table"
                        + " where l.state = 'published' and l.purpose = 'sync' and l.id >= coalesce(whole.id, 0)"
                        + " group by l.target_schema, l.target_table, l.job"));
        needed.addAll(ids("select id from @loads where state = 'published' and once_key <> " + JdbcLedger.FORGOTTEN));
        LedgerReports reports = new LedgerReports(session, sql);
        session.query(
                        sql.of(
                                "select distinct target_schema, target_table from @rejects r join @loads l on l.id = r.load_id"
                                        + " where r.state = 'open' and not (" + loadIsOld() + " and "
                                        + rejectIsPrunable()
                                        + ")"),
                        LedgerSql::target)
                .forEach(target -> reports.lastWrites(target).forEach(write -> needed.add(write.loadId())));
        return needed;
    }

    private long rejects() {
        return inBatches(
                after -> pairs("select r.id, l.id from @rejects r join @loads l on l.id = r.load_id where r.id > "
                        + after + " and " + loadIsOld() + " and " + rejectIsPrunable() + " order by r.id"),
                batch -> {
                    List<Long> own = batch.entrySet().stream()
                            .filter(reject -> !otherLoads.contains(reject.getValue()))
                            .map(Map.Entry::getKey)
                            .toList();
                    // A sync may have just moved one of them to its own load.
                    return delete("rejects", own, " and load_id in " + LedgerSql.list(Set.copyOf(batch.values())));
                });
    }

    private long loads(Set<Long> needed) {
        neededRuns.addAll(ids("select distinct run_id from @loads l where not " + loadIsOld()));
        needed.addAll(ids("select distinct l.id from @rejects r join @loads l on l.id = r.load_id where " + loadIsOld()
                + " and not " + rejectIsPrunable()));
        return inBatches(
                after -> pairs(
                        "select id, run_id from @loads l where id > " + after + " and " + loadIsOld() + " order by id"),
                batch -> {
                    batch.forEach((load, run) -> {
                        if (needed.contains(load)) {
                            neededRuns.add(run);
                        }
                    });
                    return delete(
                            "loads",
                            batch.keySet().stream()
                                    .filter(load -> !needed.contains(load))
                                    .toList(),
                            "");
                });
    }

    private long runs() {
        neededRuns.addAll(ids("select distinct epoch from @tables"));
        neededRuns.addAll(ids("select distinct run_id from @schema_changes"));
        TableLocks locks = new TableLocks(session, sql);
        return inBatches(
                after -> pairs("select id, case when ended_at is null then 0 else 1 end from @runs where id > " + after
                        + " and " + isOld("coalesce(ended_at, started_at)") + " order by id"),
                batch -> delete(
                        "runs",
                        batch.entrySet().stream()
                                .filter(run -> !neededRuns.contains(run.getKey())
                                        && (run.getValue() == 1 || !locks.isLive(run.getKey())))
                                .map(Map.Entry::getKey)
                                .toList(),
                        ""));
    }

    /** A dead load stays in the ledger as one that failed, so that its table's status still shows it. */
    private long stagingTables(Consumer<CommitId> discard) {
        String idle = "select l.id, t.epoch from @loads l join @tables t on t.target_schema = l.target_schema"
                + " and t.target_table = l.target_table where l.state = 'staging' and "
                + isOld("coalesce((select max(finished_at) from @splits where load_id = l.id), l.started_at)")
                + (sql.dialect().isDetached() ? " and l.commit_intent is null" : "");
        TableLocks locks = new TableLocks(session, sql);
        AtomicLong count = new AtomicLong();
        for (long load : ids(idle)) {
            if (otherLoads.contains(load)) {
                continue;
            }
            // No run can claim the table, and so resume the load, meanwhile.
            sql.dialect().exclusively(session, () -> {
                Long epoch = pairs(idle + " and l.id = " + load).get(load);
                if (epoch != null && !locks.isLive(epoch)) {
                    count.incrementAndGet();
                    if (!request.dryRun()) {
                        locks.endSessionsOf(epoch);
                        TablePath table = session.query(
                                        sql.of("select target_schema, target_table from @loads where id = ?"),
                                        LedgerSql::target,
                                        load)
                                .get(0);
                        discard.accept(JdbcCommitLog.commitId(session, sql, table, load));
                        giveUp(load);
                    }
                }
            });
        }
        return count.get();
    }

    private void giveUp(long load) {
        session.execute(sql.of("delete from @splits where load_id = ?"), load);
        session.execute(
                sql.of(
                        "update @loads set state = 'failed', ended_at = started_at, message = ? where id = ? and state = 'staging'"),
                "The load was interrupted, and what it had staged has been pruned. Sync the table again.",
                load);
    }

    /** Walks a table by its ids, and adds up what the action removed. */
    private long inBatches(Function<Long, Map<Long, Long>> next, ToLongFunction<Map<Long, Long>> action) {
        long count = 0;
        for (Map<Long, Long> batch = next.apply(0L);
                !batch.isEmpty();
                batch = next.apply(Collections.max(batch.keySet()))) {
            count += action.applyAsLong(batch);
        }
        return count;
    }

    private long delete(String table, Collection<Long> ids, String condition) {
        return request.dryRun() || ids.isEmpty()
                ? ids.size()
                : session.execute(sql.of("delete from @" + table + " where id in " + LedgerSql.list(ids) + condition));
    }

    private Map<Long, Long> pairs(String query) {
        return session.map(sql.of(query + " limit " + BATCH), row -> row.getLong(1), row -> row.getLong(2));
    }

    private List<Long> ids(String query) {
        return session.query(sql.of(query), row -> row.getLong(1));
    }
}
