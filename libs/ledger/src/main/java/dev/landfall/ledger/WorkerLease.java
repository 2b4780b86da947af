package dev.landfall.ledger;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.LandfallException.Kind;
import dev.landfall.connector.row.RowCounts;
import java.util.Optional;

/** One worker's side of a {@link SplitQueue}. Thread-safe. */
public interface WorkerLease {
    /**
     * What the run asks of its workers at present.
     *
     * @param runIsLive whether the run still has its lock
     * @param sharers the most splits that are copied at once from now on, which share the job's ceilings; it never rises
     * @param allOffered whether no more splits will come
     */
    record Terms(long runId, boolean runIsLive, String specKey, int sharers, boolean allOffered) {}

    /** Empty if this ledger has no such dispatch, or no longer. */
    Optional<Terms> terms();

    /** Takes a split that waits for a worker. */
    Optional<SplitQueue.Offer> take();

    /** Takes a split that an earlier attempt of this worker has not committed, and ends that attempt's sessions. */
    Optional<SplitQueue.Offer> takeOver();

    /** Tells how far a split has got, and returns the kind of failure for which it is to be left off, if there is one. */
    Optional<Kind> beat(SplitQueue.Offer offer, RowCounts counts);

    /** Tells why a split has not committed. It counts for nothing once the split is another's. */
    void fail(SplitQueue.Offer offer, RowCounts counts, LandfallException failure);
}
