package dev.landfall.verify;

/** What two successive reads of both sides have seen under one key that differs. Thread-safe. */
final class SuspectKey {
    private long sourceSum;
    private long targetSum;
    private long sourceRows;
    private long targetRows;

    /** The first read's sums less the second's. */
    private long sourceDrift;

    private long targetDrift;

    private int storedRejects;
    private boolean rejectedNow;
    private boolean inSourceNow;
    private boolean pending;

    synchronized void inSource(long hash) {
        sourceSum += hash;
        sourceDrift += hash;
        sourceRows++;
    }

    synchronized void inTarget(long hash) {
        targetSum += hash;
        targetDrift += hash;
        targetRows++;
    }

    synchronized void inSourceAgain(long hash) {
        sourceDrift -= hash;
        inSourceNow = true;
    }

    synchronized void inTargetAgain(long hash) {
        targetDrift -= hash;
    }

    /** The source's row cannot be read or converted, so whatever the target has is an earlier version of it. */
    synchronized void rejectedNow() {
        rejectedNow = true;
    }

    /**
     * A stored reject excuses only the very row that was rejected, not one that has been corrected at the source since.
     */
    synchronized void storedReject(long hash) {
        if (hash == sourceSum || sourceRows > 1) {
            storedRejects++;
        }
    }

    synchronized void pending() {
        pending = true;
    }

    /** Returns whether there is nothing to report, or only a reject that the first pass has reported. */
    synchronized boolean isSettled() {
        return (sourceRows == targetRows && sourceSum == targetSum) || rejectedNow;
    }

    synchronized boolean isInSource() {
        return sourceRows > 0;
    }

    /** Returns what the first read shows by itself. */
    synchronized Finding difference(boolean keyed) {
        if (keyed && sourceRows > 0 && targetRows > 0) {
            return Finding.DIFFERENT;
        }
        return sourceRows > targetRows ? Finding.MISSING : Finding.EXTRA;
    }

    /** Returns the difference, or what explains it, as far as is known before the second read. */
    synchronized Finding explained(boolean keyed) {
        Finding difference = difference(keyed);
        if (difference == Finding.EXTRA) {
            return difference;
        } else if (storedRejects >= Math.max(1, sourceRows - targetRows)) {
            return Finding.REJECTED;
        }
        return pending ? Finding.CHANGING : difference;
    }

    synchronized Finding verdict(boolean keyed) {
        return sourceDrift != 0 || targetDrift != 0 || rejectedNow ? Finding.CHANGING : explained(keyed);
    }

    /** How many rows the finding is about. */
    synchronized long rows(boolean keyed) {
        return difference(keyed) == Finding.DIFFERENT ? 1 : Math.abs(sourceRows - targetRows);
    }

    /** With several rows of the source under one key, there is no telling which of them to write. */
    synchronized boolean mayUpsert(boolean overwrites) {
        return sourceRows == 1 && explained(true) != Finding.REJECTED && (overwrites || targetRows == 0);
    }

    /** The answer is valid once the second read of the source has ended. */
    synchronized boolean mayDelete() {
        return sourceRows == 0 && !inSourceNow && !rejectedNow;
    }
}
