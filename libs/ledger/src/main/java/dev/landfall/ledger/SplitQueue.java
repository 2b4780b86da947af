package dev.landfall.ledger;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.LandfallException.Kind;
import dev.landfall.connector.row.RowCounts;

/**
 * Where a run offers splits to workers in other processes, and hears how they are doing. Thread-safe. None of this decides
 * what has landed: a split's checkpoint does.
 */
public interface SplitQueue {
    /** A split of a load. */
    record Offer(long loadId, int split) {}

    /** How an offered split stands. */
    sealed interface Standing {}

    record Waiting() implements Standing {}

    record Copying(RowCounts counts) implements Standing {}

    record Committed(RowCounts counts) implements Standing {}

    record Failed(RowCounts counts, LandfallException failure) implements Standing {}

    /**
     * Starts it.
     *
     * @param specKey opens the brief, which the workers get by another way
     * @param sharers as in {@link WorkerLease.Terms}
     */
    void open(long runId, String specKey, int sharers);

    /** Changes the {@link WorkerLease.Terms}. */
    void announce(int sharers, boolean allOffered);

    void offer(Offer offer);

    Standing standing(Offer offer);

    /** Tells the split's worker that its table has failed in this way, and keeps others from starting on it. */
    void recall(Offer offer, Kind why);

    /** Forgets a split on which no one works any more. */
    void settle(Offer offer);

    /** Ends the sessions of workers that still have a split, and forgets everything. */
    void dismiss();
}
