package dev.landfall.ledger.jdbc;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.LandfallException.Kind;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.SplitQueue;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** A {@link SplitQueue} in the ledger's tables. Only a split that is under way has a row, so the tables stay tiny. */
record JdbcSplitQueue(Database database, LedgerSql sql, String id) implements SplitQueue {
    static final String OFFER_IS = " where dispatch = ? and load_id = ? and split = ?";

    static List<String> abandoned(Session session, LedgerSql sql, long ownRun) {
        TableLocks locks = new TableLocks(session, sql);
        return session
                .map(sql.of("select id, run_id from @dispatches"), row -> row.getString(1), row -> row.getLong(2))
                .entrySet()
                .stream()
                .filter(dispatch -> dispatch.getValue() == ownRun || !locks.isLive(dispatch.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    @Override
    public void open(long runId, String specKey, int concurrentSplits) {
        execute(
                "insert into @dispatches (id, run_id, brief_key, sharers) values (?, ?, ?, ?)",
                id,
                runId,
                specKey,
                concurrentSplits);
    }

    @Override
    public void announce(int concurrentSplits, boolean allOffered) {
        execute("update @dispatches set sharers = ?, all_offered = ? where id = ?", concurrentSplits, allOffered, id);
    }

    @Override
    public void offer(Offer offer) {
        execute("insert into @offers (dispatch, load_id, split) values (?, ?, ?)", id, offer.loadId(), offer.split());
    }

    /**
     * A checkpoint takes precedence over a failure, because the failure may be that of a commit whose reply was lost.
     */
    @Override
    public SplitState state(Offer offer) {
        String query =
                "select o.worker, o.read_so_far, o.rejected_so_far, o.filtered_so_far, o.failure_kind, o.failure, s.finished_at, "
                        + LedgerSql.COUNTS + " from @offers o join @splits s using (load_id, split)" + OFFER_IS;
        return database.call(session ->
                        session.first(sql.of(query), JdbcSplitQueue::state, id, offer.loadId(), offer.split()))
                .orElseThrow(() -> LandfallException.retryable("The run has lost its hold on the ledger."));
    }

    private static SplitState state(ResultSet row) throws SQLException {
        if (row.getObject("finished_at") != null) {
            return new Committed(LedgerSql.counts(row));
        }
        RowCounts counts = RowCounts.of(
                row.getLong("read_so_far"), row.getLong("rejected_so_far"), row.getLong("filtered_so_far"), 0);
        String kind = row.getString("failure_kind");
        if (kind != null) {
            return new Failed(counts, new LandfallException(Kind.valueOf(kind), row.getString("failure"), null));
        }
        return row.getObject("worker") == null ? new Waiting() : new Copying(counts);
    }

    @Override
    public void cancel(Offer offer, Kind why) {
        execute("update @offers set recalled = ?" + OFFER_IS, why.name(), id, offer.loadId(), offer.split());
    }

    @Override
    public void settle(Offer offer) {
        execute("delete from @offers" + OFFER_IS, id, offer.loadId(), offer.split());
    }

    @Override
    public void shutDown() {
        try (Session session = database.session()) {
            session.texts(sql.of("select session_tag from @offers where dispatch = ? and worker is not null"), id)
                    .forEach(tag -> sql.dialect().endSessions(session, tag));
            session.execute(sql.of("delete from @offers where dispatch = ?"), id);
            session.execute(sql.of("delete from @dispatches where id = ?"), id);
        }
    }

    private void execute(String statement, Object... parameters) {
        database.call(session -> session.execute(sql.of(statement), parameters));
    }
}
