package dev.landfall.ledger;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.LandfallException.Kind;
import dev.landfall.connector.row.RowCounts;

/**
 * The queue through which a run offers splits to workers in other processes, and follows their progress. Workers use it
 * through a {@link WorkerLease}.
 *
 * <p>The run opens the queue, offers each split, polls the split's {@link #state} until it is committed or has
 * failed, and then removes it. The queue does not decide whether a split's rows are stored; only the split's checkpoint
 * does. Implementations are thread-safe.
 */
public interface SplitQueue {
    /** A split of a load. */
    record Offer(long loadId, int split) {}

    /** The state of an offered split. */
    sealed interface SplitState {}

    record Waiting() implements SplitState {}

    record Copying(RowCounts counts) implements SplitState {}

    record Committed(RowCounts counts) implements SplitState {}

    record Failed(RowCounts counts, LandfallException failure) implements SplitState {}

    /**
     * Creates the queue in the ledger.
     *
     * @param specKey the key that decrypts the job's specification, which reaches the workers by another way
     * @param concurrentSplits as in {@link WorkerLease.Terms}
     */
    void open(long runId, String specKey, int concurrentSplits);

    /** Updates the {@link WorkerLease.Terms} that the workers read. */
    void announce(int concurrentSplits, boolean allOffered);

    void offer(Offer offer);

    SplitState state(Offer offer);

    /**
     * Tells the split's worker to stop because its table has failed in this way, and keeps other workers from taking
     * the split.
     */
    void cancel(Offer offer, Kind why);

    /** Removes a split on which no worker works any more. */
    void settle(Offer offer);

    /** Ends the sessions of workers that still have a split, and removes the queue from the ledger. */
    void shutDown();
}
