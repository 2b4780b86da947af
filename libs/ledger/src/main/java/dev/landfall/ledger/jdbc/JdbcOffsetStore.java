package dev.landfall.ledger.jdbc;

import static java.util.stream.Collectors.toMap;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.ledger.Offsets;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.TableMark;
import dev.landfall.ledger.TableRename;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stream's offsets and parked messages in a JDBC ledger.
 *
 * @param lockSession the session that holds the run's lock
 */
record JdbcOffsetStore(Database database, LedgerSql sql, Run run, Session lockSession, String stream)
        implements OffsetStore {
    /** A subquery for all runs of a stream. Its parameter is the id of any one of them. */
    private static final String STREAMS_RUNS =
            "(select id from @runs where source = (select source from @runs where id = ?))";

    @Override
    public Map<String, Long> take(String partition) {
        try (Session session = database.session()) {
            session.begin();
            Map<String, Long> tableKeys = offsets(session).take(partition);
            session.commit();
            sql.dialect().showNewTables(session, stream);
            return tableKeys;
        }
    }

    @Override
    public void showNewTables() {
        try (Session session = database.session()) {
            sql.dialect().showNewTables(session, stream);
        }
    }

    @Override
    public void claim(String partition, Set<Long> earlier) {
        sql.dialect().exclusively(lockSession, () -> offsets(lockSession).claim(partition, earlier));
    }

    @Override
    public void leave(String partition) {
        offsets(lockSession).leave(partition);
    }

    @Override
    public void advance(String partition, long next) {
        database.transact(session -> offsets(session).advance(partition, next));
    }

    @Override
    public void rewind(String partition, long next) {
        database.transact(session -> offsets(session).rewind(partition, next));
    }

    @Override
    public void inherit(String partition, Predicate<String> gone) {
        database.transact(session -> offsets(session).inherit(partition, gone));
    }

    @Override
    public void confirm(Function<String, Optional<Instant>> asOf) {
        confirm(asOf, false);
    }

    @Override
    public void confirmHeard(Function<String, Optional<Instant>> asOf) {
        confirm(asOf, true);
    }

    private void confirm(Function<String, Optional<Instant>> asOf, boolean heard) {
        try (Session session = database.session()) {
            Map<TablePath, String> idle = session.map(
                    sql.of(
                            "select t.target_schema, t.target_table, l.source from @tables t join @loads l on l.id = t.published_load"
                                    + " where t.epoch = 0 and l.run_id in " + STREAMS_RUNS + " and l.id = "
                                    + LedgerReports.LATEST_LOAD + " and not " + TableMarks.LEFT_BEHIND
                                    + " and not exists (select 1 from @parked p where p.target_schema = t.target_schema and p.target_table = t.target_table"
                                    + " and p.parked_at <= " + sql.dialect().now() + ")"),
                    LedgerSql::target,
                    row -> row.getString("source"),
                    run.id());
            if (heard) {
                new TableMarks(session, sql)
                        .set(
                                TableMark.Kind.HEARD,
                                run.id(),
                                idle.entrySet().stream()
                                        .filter(table ->
                                                asOf.apply(table.getValue()).isPresent())
                                        .collect(toMap(Map.Entry::getKey, table -> stream)));
            }
            Instant now = Instant.now();
            Map<Long, List<List<@Nullable Object>>> byAge = new HashMap<>();
            idle.forEach((table, source) -> asOf.apply(source)
                    .filter(Instant.EPOCH::isBefore)
                    .ifPresent(time -> byAge.computeIfAbsent(
                                    Math.max(0, Duration.between(time, now).toSeconds()), age -> new ArrayList<>())
                            .add(Arrays.<@Nullable Object>asList(
                                    table.schema(), table.name(), table.schema(), table.name()))));
            byAge.forEach((seconds, tables) -> {
                // The ledger's times are by the target's clock.
                String then = sql.dialect().now() + " - interval '" + seconds + "' second";
                // A table whose rows are being gathered has been heard from, but is not up to date.
                session.executeBatch(
                        sql.of("update @tables set synced_at = " + then + " where epoch = 0 and synced_at < " + then
                                + " and " + LedgerSql.TARGET_IS + " and not exists (select 1 from @parked where "
                                + LedgerSql.TARGET_IS + ")"),
                        tables);
            });
        }
    }

    @Override
    public void heartbeat(
            Map<TablePath, Double> rates, @Nullable Duration lag, @Nullable Long backlog, @Nullable Long retained) {
        // This uses the session that holds the run's lock, so that an idle stream finds out when the lock has gone.
        new StreamRates(lockSession, sql).heartbeat(stream, run.id(), rates, lag, backlog, retained);
    }

    @Override
    public void park(Offsets offsets, Consumer<Parking> messages) {
        database.transact(session -> {
            offsets(session).settle(offsets);
            messages.accept((tableKey, target, pendingMessage, expectedWait) ->
                    new ParkedMessages(session, sql).add(stream, tableKey, target, pendingMessage, expectedWait));
        });
    }

    @Override
    public Optional<String> checkpoint(String name) {
        return database.call(session -> offsets(session).checkpoint(name));
    }

    @Override
    public Map<String, Long> parkedTables(String partition) {
        return database.call(session -> session.map(
                sql.of("select lane, count(*) from @parked where " + OffsetEntries.PARTITION_IS + " group by lane"),
                row -> row.getString(1),
                row -> row.getLong(2),
                stream,
                partition));
    }

    @Override
    public List<Parked> parked(String tableKey) {
        return database.call(session -> session.query(
                sql.of(
                        "select id, stream_partition, piece, size from @parked where stream = ? and lane = ? order by id"),
                row -> new Parked(row.getLong(1), row.getString(2), row.getString(3), row.getLong(4)),
                stream,
                tableKey));
    }

    @Override
    public byte[] read(long parkedId) {
        return database.call(session -> new ParkedMessages(session, sql).read(parkedId));
    }

    @Override
    public void discard(Offsets offsets) {
        database.transact(session -> offsets(session).settle(offsets));
    }

    @Override
    public long giveUp(List<Long> parkedIds, Function<byte[], List<Reject>> rejects) {
        sql.dialect().exclusively(lockSession, () -> lists(lockSession).register(DISCARDED));
        try (Session session = database.session()) {
            session.begin();
            ParkedMessages parked = new ParkedMessages(session, sql);
            TablePath target = parked.target(parkedIds.get(0));
            // The messages may have landed by a commit that is not recorded yet.
            JdbcCommitLog.checkNonePending(session, sql, target);
            long count = lists(session).store(DISCARDED, parkedIds.stream().map(id -> rejects.apply(parked.read(id))));
            parkedIds.forEach(id -> parked.remove(List.of(id)));
            if (parked.backlogs().stream().noneMatch(left -> left.target().equals(target))) {
                forgetHold(session, target);
            }
            session.commit();
            return count;
        }
    }

    @Override
    public void alter(Offsets offsets, TablePath target, List<String> ddl, @Nullable TableModel model) {
        database.transact(session -> {
            new TableLocks(session, sql).check(run.id(), target);
            sql.dialect().runDdl(session, ddl, DdlScope.of(target, model));
            new CommitEntries(session, sql, target).edited(run.id(), ddl, model);
            offsets(session).settle(offsets);
        });
    }

    @Override
    public void move(Offsets offsets, List<TableRename> moves, List<String> ddl) {
        database.transact(session -> {
            TableLocks locks = new TableLocks(session, sql);
            moves.stream()
                    .flatMap(move -> Stream.of(move.from(), move.to()))
                    .forEach(table -> locks.check(run.id(), table));
            sql.dialect().runDdl(session, ddl, DdlScope.of(moves));
            moves.forEach(new TableRenames(session, sql, run.id())::record);
            offsets(session).settle(offsets);
        });
    }

    @Override
    public void hold(TablePath target, Job job, String reason) {

        run.fail(
                target,
                new Purpose.Sync(job, job, false, null, null),
                null,
                RowCounts.NONE,
                new LandfallException(LandfallException.Kind.HELD, reason, null));
    }

    @Override
    public void forgetHold(TablePath target) {
        database.transact(session -> forgetHold(session, target));
    }

    private void forgetHold(Session session, TablePath target) {
        session.execute(
                sql.of("delete from @loads where state = 'held' and run_id in " + STREAMS_RUNS + " and "
                        + LedgerSql.TARGET_IS),
                run.id(),
                target.schema(),
                target.name());
    }

    @Override
    public long openRejects(TablePath target, long afterId, Consumer<String> keys) {
        return database.call(session -> new RejectKeys(session, sql, target).each(afterId, keys));
    }

    @Override
    public void overtake(TablePath target, Map<String, Long> lastPositions) {
        if (!lastPositions.isEmpty()) {
            database.transact(session -> new RejectKeys(session, sql, target).overtake(lastPositions));
        }
    }

    @Override
    public void reject(Offsets offsets, List<Reject> rejects) {
        sql.dialect().exclusively(lockSession, () -> {
            offsets(lockSession).settle(offsets);
            lists(lockSession).register(TablePath.UNREADABLE);
            lists(lockSession).store(TablePath.UNREADABLE, Stream.of(rejects));
        });
    }

    @Override
    public void release(Collection<TablePath> targets) {
        for (TablePath target : targets) {
            lockSession.execute(
                    sql.of("update @tables set epoch = 0 where epoch = ? and " + LedgerSql.TARGET_IS),
                    run.id(),
                    target.schema(),
                    target.name());
        }
    }

    private OffsetEntries offsets(Session session) {
        return new OffsetEntries(session, sql, stream, run.id());
    }

    private RejectLists lists(Session session) {
        return new RejectLists(session, sql, run.id());
    }
}
