package dev.landfall.core.ledger;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.error.LandfallException.Kind;
import dev.landfall.core.row.RowCounts;
import java.util.Optional;

/** One worker's side of a {@link Dispatch}. Thread-safe. */
public interface Shift {
    /**
     * What the run asks of its workers at present.
     *
     * @param runIsLive whether the run still has its lock
     * @param sharers the most splits that are copied at once from now on, which share the job's ceilings; it never rises
     * @param allOffered whether no more splits will come
     */
    record Terms(long runId, boolean runIsLive, String briefKey, int sharers, boolean allOffered) {}

    /** Empty if this ledger has no such dispatch, or no longer. */
    Optional<Terms> terms();

    /** Takes a split that waits for a worker. */
    Optional<Dispatch.Offer> take();

    /** Takes a split that an earlier attempt of this worker has not committed, and ends that attempt's sessions. */
    Optional<Dispatch.Offer> takeOver();

    /** Tells how far a split has got, and returns the kind of failure for which it is to be left off, if there is one. */
    Optional<Kind> beat(Dispatch.Offer offer, RowCounts counts);

    /** Tells why a split has not committed. It counts for nothing once the split is another's. */
    void fail(Dispatch.Offer offer, RowCounts counts, LandfallException failure);
}
