package dev.landfall.core.convert;

import dev.landfall.core.schema.DataType;

/** A value that its target type cannot hold. It has no stack trace, since a table may raise millions. */
final class Unfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** @param predicate what completes the sentence "The value …" */
    Unfit(String predicate) {
        super(predicate, null, false, false);
    }

    static Unfit outOfRange() {
        return new Unfit("is out of range");
    }

    String reason(DataType target) {
        return "Not a valid " + target + ": the value " + getMessage() + ".";
    }
}
