package dev.landfall.connector.packed;

import dev.landfall.connector.schema.DataType;

/** A value that its target type cannot hold. It has no stack trace, since a table may raise millions. */
public final class UnfitValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** @param predicate what completes the sentence "The value …" */
    public UnfitValueException(String predicate) {
        super(predicate, null, false, false);
    }

    public static UnfitValueException outOfRange() {
        return new UnfitValueException("is out of range");
    }

    public String reason(DataType target) {
        return "Not a valid " + target + ": the value " + getMessage() + ".";
    }
}
