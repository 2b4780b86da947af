package dev.landfall.ledger;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.LandfallException.Kind;
import dev.landfall.connector.row.RowCounts;
import java.util.Optional;

/**
 * One worker's side of a {@link SplitQueue}.
 *
 * <p>A worker reads the run's {@link #runState}, takes over what an earlier attempt of it left unfinished, and then takes
 * waiting splits. While it copies a split it sends heartbeats. Success needs no call here, because the split's
 * checkpoint records it. Implementations are thread-safe.
 */
public interface WorkerLease {
    /**
     * What the run asks of its workers at present.
     *
     * @param runIsLive whether the run still has its lock
     * @param concurrentSplits the most splits that are copied at once from now on, which share the job's rate limits. The number
     *     never rises.
     * @param allOffered whether the run has offered its last split
     */
    record RunState(long runId, boolean runIsLive, String specKey, int concurrentSplits, boolean allOffered) {}

    /** Returns nothing if this ledger does not have the queue, or no longer has it. */
    Optional<RunState> runState();

    /** Takes a split that waits for a worker. */
    Optional<SplitQueue.Offer> take();

    /** Takes a split that an earlier attempt of this worker has not committed, and ends that attempt's sessions. */
    Optional<SplitQueue.Offer> takeOver();

    /**
     * Reports a split's progress. If the worker must stop copying the split, returns the kind of failure that is the
     * cause.
     */
    Optional<Kind> heartbeat(SplitQueue.Offer offer, RowCounts counts);

    /** Reports why a split has not committed. The report is ignored once another worker has taken the split over. */
    void fail(SplitQueue.Offer offer, RowCounts counts, LandfallException failure);
}
