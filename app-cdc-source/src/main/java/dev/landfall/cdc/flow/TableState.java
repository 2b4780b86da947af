package dev.landfall.cdc.flow;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Split;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A captured table as the checkpoint stores it.
 *
 * @param logSchema the table as the sink knows it; null before the first copy
 * @param splitsLeft the unfinished splits of a copy that is under way and can be resumed
 * @param holdReason why the table is not copied until the user asks for that; null if it is not held so
 * @param provenance whether the table may be another table under a new name
 */
record TableState<S>(
        TablePath path,
        @JsonProperty("shape") @Nullable S logSchema,
        Need need,
        boolean copying,
        @Nullable List<Split> splitsLeft,
        @JsonProperty("doubt") @Nullable String holdReason,
        @JsonProperty("standing") Provenance provenance) {
    TableState {
        provenance = requireNonNullElse(provenance, Provenance.KNOWN);
    }

    /** How a table came to be captured. {@link MaskGuard} uses it to judge whether the table may be a renamed one. */
    enum Provenance {
        /** The table was there at the job's first start, or has been copied since. */
        KNOWN,
        /** The table appeared later. */
        NEWCOMER,
        /** The user has asked for the table's copy by name. */
        VOUCHED
    }

    /** What it takes to make the target's table equal to the source's. */
    enum Need {
        /** The log's changes are enough. */
        NOTHING,
        /**
         * The table needs the log's changes and also a copy, because rows have changed in ways that the log does not
         * show.
         */
        REFRESH,
        /** The table needs a copy, and the log's changes are of no use until then. */
        COPY,
        /** The source has no such table. Its log schema is kept for one that may take its name. */
        GONE
    }
}
