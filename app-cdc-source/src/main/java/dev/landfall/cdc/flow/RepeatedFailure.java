package dev.landfall.cdc.flow;

import dev.landfall.connector.error.LandfallException;
import org.jspecify.annotations.Nullable;

/**
 * Distinguishes an outage from a position in the log that cannot be passed. It counts the consecutive connections that
 * opened the log, and then failed at the same position without having caught up.
 */
final class RepeatedFailure {
    static final int MOST_TRIES = 10;

    private @Nullable String position;
    private int count;

    /**
     * Counts a failure. A refusal is for the user to fix, and a query that met a lock or a busy server may yet succeed,
     * so neither counts.
     *
     * @param at the position that was last committed
     * @param reading whether the failure came from reading the log
     */
    void note(LandfallException failure, String at, boolean reading) {
        if (failure.kind() == LandfallException.Kind.FAILED
                || (failure.kind() == LandfallException.Kind.TRANSIENT && reading)) {
            count = isAt(at) ? count + 1 : 1;
            position = at;
        }
    }

    void forget() {
        position = null;
        count = 0;
    }

    boolean isAt(String at) {
        return at.equals(position);
    }

    boolean hasRunOutOfTries() {
        return count >= MOST_TRIES;
    }
}
