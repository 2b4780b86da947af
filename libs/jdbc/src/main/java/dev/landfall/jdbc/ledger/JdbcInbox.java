package dev.landfall.jdbc.ledger;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Inbox;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.Receipt;
import dev.landfall.core.ledger.Run;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.TablePath;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stream's positions and parked messages in a JDBC target. The guard is the session that holds the run's lock. */
record JdbcInbox(Database database, LedgerSql sql, Run run, Session guard, String stream) implements Inbox {
    @Override
    public Map<String, Long> take(String partition) {
        return database.call(session -> {
            session.begin();
            Map<String, Long> lanes = offsets(session).take(partition);
            session.commit();
            return lanes;
        });
    }

    @Override
    public void leave(String partition) {
        offsets(guard).leave(partition);
    }

    @Override
    public void advance(String partition, long next) {
        database.transact(session -> offsets(session).advance(partition, next));
    }

    @Override
    public void park(Receipt receipt, TablePath target, List<Parcel> parcels) {
        database.transact(session -> {
            parcels.forEach(
                    parcel -> sql.dialect().checkSize(session, "A parked message of " + target, parcel.bytes().length));
            offsets(session).settle(receipt);
            session.executeBatch(
                    sql.of(
                            "insert into @parked (stream, stream_partition, lane, target_schema, target_table, piece, size, message) values (?, ?, ?, ?, ?, ?, ?, ?)"),
                    parcels.stream()
                            .map(parcel -> Arrays.<@Nullable Object>asList(
                                    stream,
                                    parcel.partition(),
                                    receipt.lane(),
                                    target.schema(),
                                    target.name(),
                                    parcel.piece(),
                                    parcel.bytes().length,
                                    parcel.bytes()))
                            .toList());
        });
    }

    @Override
    public Map<String, Long> parkedLanes(String partition) {
        return database.call(session -> session.map(
                sql.of("select lane, count(*) from @parked where " + Offsets.PARTITION_IS + " group by lane"),
                row -> row.getString(1),
                row -> row.getLong(2),
                stream,
                partition));
    }

    @Override
    public List<Parked> parked(String lane) {
        return database.call(session -> session.query(
                sql.of(
                        "select id, stream_partition, piece, size from @parked where stream = ? and lane = ? order by id"),
                row -> new Parked(row.getLong(1), row.getString(2), row.getString(3), row.getLong(4)),
                stream,
                lane));
    }

    @Override
    public byte[] read(long parkedId) {
        return database.call(session -> session.first(
                        sql.of("select message from @parked where id = ?"), row -> row.getBytes(1), parkedId))
                .orElseThrow(() -> LandfallException.retryable("Another instance has landed a parked message."));
    }

    @Override
    public void discard(Receipt receipt) {
        database.transact(session -> offsets(session).settle(receipt));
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
    public void reject(Receipt receipt, List<Reject> rejects) {
        Job job = new Job(new SourceName("streams", new TablePath("", UNREADABLE.name())), Map.of(), Map.of());
        sql.dialect().exclusively(guard, () -> {
            offsets(guard).settle(receipt);
            if (!guard.test(
                    sql.of("select exists (select 1 from @tables where " + LedgerSql.TARGET_IS + ")"),
                    UNREADABLE.schema(),
                    UNREADABLE.name())) {
                guard.execute(
                        sql.of("insert into @tables (epoch, target_schema, target_table) values (0, ?, ?)"),
                        UNREADABLE.schema(),
                        UNREADABLE.name());
            }
            long id = sql.dialect()
                    .insert(
                            guard,
                            sql.of(
                                    "insert into @loads (target_schema, target_table, run_id, source, job, purpose, state, fingerprint, resumable, estimated_rows, rows_read, rows_rejected)"
                                            + " values (?, ?, ?, ?, ?, 'sync', 'published', '', false, 0, ?, ?)"),
                            UNREADABLE.schema(),
                            UNREADABLE.name(),
                            run.id(),
                            job.source().toString(),
                            job.fingerprint(),
                            rejects.size(),
                            rejects.size());
            Load load = new Load(id, run.id(), UNREADABLE, 1, new Purpose.Sync(job, job, false, null, null));
            new LoadEntries(sql, load).rejects(guard, 0, rejects, false);
            new StreamTotals(guard, sql).fold(load, false);
        });
    }

    @Override
    public void release(Collection<TablePath> targets) {
        for (TablePath target : targets) {
            guard.execute(
                    sql.of("update @tables set epoch = 0 where epoch = ? and " + LedgerSql.TARGET_IS),
                    run.id(),
                    target.schema(),
                    target.name());
        }
    }

    private Offsets offsets(Session session) {
        return new Offsets(session, sql, stream, run.id());
    }
}
