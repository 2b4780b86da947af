package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A captured table as the checkpoint has it.
 *
 * @param shape what the sink has been told; null before the first copy
 * @param splitsLeft those of a copy that is under way and can be resumed
 * @param doubt why it is not copied until the user says so; null if it is
 * @param standing whether it may be another table under a new name
 */
record TableState<S>(
        TablePath path,
        @Nullable S shape,
        Need need,
        boolean copying,
        @Nullable List<Split> splitsLeft,
        @Nullable String doubt,
        Standing standing) {
    TableState {
        standing = requireNonNullElse(standing, Standing.KNOWN);
    }

    /** How a table stands before its next copy. */
    enum Standing {
        /** It was there at the job's first start, or has been copied since. */
        KNOWN,
        /** It has turned up later. */
        NEWCOMER,
        /** The user has asked for its copy by name. */
        VOUCHED
    }

    /** What it takes to make the target's table equal to the source's. */
    enum Need {
        /** Only the log's changes. */
        NOTHING,
        /** Those, and a copy, since rows have changed in ways that the log does not show. */
        REFRESH,
        /** A copy, until which the log's changes are of no use. */
        COPY,
        /** The source has no such table. Its shape is kept for one that may take its name. */
        GONE
    }
}
