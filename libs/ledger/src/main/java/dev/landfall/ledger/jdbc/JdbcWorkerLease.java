package dev.landfall.ledger.jdbc;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.LandfallException.Kind;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.SplitQueue;
import dev.landfall.ledger.WorkerLease;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A {@link WorkerLease} on the ledger's tables. An offer belongs to the worker for as long as it has the tag of the
 * worker's sessions.
 */
record JdbcWorkerLease(JdbcLedger ledger, Database database, LedgerSql sql, String sessionTag, String id, int worker)
        implements WorkerLease {
    private static final String OWN = JdbcSplitQueue.OFFER_IS + " and session_tag = ?";

    private static final String OPEN = " from @offers o join @splits s using (load_id, split)"
            + " where dispatch = ? and finished_at is null and recalled is null and failure_kind is null";

    private record Candidate(
            SplitQueue.Offer offer, @Nullable String holder) {}

    @Override
    public Optional<RunState> runState() {
        return ledger.read(
                Optional.empty(),
                session -> session.first(
                        sql.of("select run_id, brief_key, sharers, all_offered from @dispatches where id = ?"),
                        row -> new RunState(
                                row.getLong(1),
                                new TableLocks(session, sql).isLive(row.getLong(1)),
                                row.getString(2),
                                row.getInt(3),
                                row.getBoolean(4)),
                        id));
    }

    @Override
    public Optional<SplitQueue.Offer> take() {
        return database.call(session -> candidates(session, " and worker is null").stream()
                .filter(candidate -> session.execute(
                                sql.of("update @offers set worker = ?, session_tag = ?" + JdbcSplitQueue.OFFER_IS
                                        + " and worker is null"),
                                worker,
                                sessionTag,
                                id,
                                candidate.offer().loadId(),
                                candidate.offer().split())
                        > 0)
                .map(Candidate::offer)
                .findFirst());
    }

    @Override
    public Optional<SplitQueue.Offer> takeOver() {
        return database.call(session -> {
            for (Candidate left : candidates(session, " and worker = " + worker)) {
                SplitQueue.Offer offer = left.offer();
                session.execute(
                        sql.of("update @offers set session_tag = ?" + JdbcSplitQueue.OFFER_IS),
                        sessionTag,
                        id,
                        offer.loadId(),
                        offer.split());
                // The earlier attempt may be only frozen, with rows and locks in a transaction that is still open.
                sql.dialect().endSessions(session, requireNonNull(left.holder()));
                if (candidates(session, "").contains(new Candidate(offer, sessionTag))) {
                    return Optional.of(offer);
                }
            }
            return Optional.empty();
        });
    }

    private List<Candidate> candidates(Session session, String condition) {
        return session.query(
                sql.of("select load_id, split, session_tag" + OPEN + condition + " order by load_id, split"),
                row -> new Candidate(new SplitQueue.Offer(row.getLong(1), row.getInt(2)), row.getString(3)),
                id);
    }

    @Override
    public Optional<Kind> heartbeat(SplitQueue.Offer offer, RowCounts counts) {
        return database.call(session -> {
            session.execute(
                    sql.of("update @offers set " + setCounts(counts) + OWN + " and failure_kind is null"),
                    id,
                    offer.loadId(),
                    offer.split(),
                    sessionTag);
            return session.first(
                            sql.of("select recalled from @offers" + OWN),
                            row -> Optional.ofNullable(row.getString(1)).map(Kind::valueOf),
                            id,
                            offer.loadId(),
                            offer.split(),
                            sessionTag)
                    .orElse(Optional.of(Kind.TRANSIENT));
        });
    }

    @Override
    public void fail(SplitQueue.Offer offer, RowCounts counts, LandfallException failure) {
        database.call(session -> session.execute(
                sql.of("update @offers set failure_kind = ?, failure = ?, " + setCounts(counts) + OWN),
                failure.kind().name(),
                LedgerSql.storable(failure.getMessage()),
                id,
                offer.loadId(),
                offer.split(),
                sessionTag));
    }

    private static String setCounts(RowCounts counts) {
        return "read_so_far = " + counts.read() + ", rejected_so_far = " + counts.rejected() + ", filtered_so_far = "
                + counts.filtered();
    }
}
