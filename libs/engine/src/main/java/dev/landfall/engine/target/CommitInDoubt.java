package dev.landfall.engine.target;

import dev.landfall.connector.error.LandfallException;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Marks the failure of a commit that may have been made, wholly or in part. Its load must be neither aborted nor
 * recorded as failed, and its rows must not be sent again. The next claim of the table finishes it.
 */
public final class CommitInDoubt extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private CommitInDoubt(Throwable cause) {
        super(cause);
    }

    /** The same failure, with this mark among its causes. */
    public static LandfallException of(RuntimeException failure) {
        LandfallException cause = LandfallException.from(failure);
        return new LandfallException(cause.kind(), cause.getMessage(), new CommitInDoubt(cause));
    }

    public static boolean caused(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(CommitInDoubt.class::isInstance);
    }
}
