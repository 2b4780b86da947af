package dev.landfall.verify;

import java.util.Locale;

/** The result for the rows under one key, if they are not simply equal. */
public enum Finding {
    /** Only the source has the row. */
    MISSING,
    /** Only the target has it. */
    EXTRA,
    DIFFERENT,
    /** The row is an open reject, or would be rejected if it were read now. */
    REJECTED,
    /** The row changed between two reads, or the next sync by the job's cursor will bring it. */
    CHANGING,
    /** Only the target has the row, and the job is not responsible for it. */
    UNCLAIMED;

    public boolean fails() {
        return this == MISSING || this == EXTRA || this == DIFFERENT;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
