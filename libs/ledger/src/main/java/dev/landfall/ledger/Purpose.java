package dev.landfall.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a table is being loaded, which decides what the ledger records when the load is published. */
public sealed interface Purpose {
    Job job();

    /**
     * A job brings the table up to date.
     *
     * @param owner the table's owner from then on, which is this job or the job that it shares the table with
     * @param shared whether other jobs' cursors on the table remain valid afterwards
     * @param replaced the slice that the load replaces, empty for the whole table, or null if it replaces nothing.
     *     Rejects from earlier loads of that slice become obsolete.
     * @param position the position of the job's cursor afterwards, if it has one
     * @param origin what a replay of the load's rejects will need; null for a load that will not be published
     * @param offsets the messages that carried the rows, if the rows came from a stream
     */
    record Sync(
            Job job,
            Job owner,
            boolean shared,
            @Nullable String replaced,
            @Nullable String position,
            @Nullable RowOrigin origin,
            @JsonProperty("receipt") @Nullable Offsets offsets)
            implements Purpose {
        public Sync(
                Job job,
                Job owner,
                boolean shared,
                @Nullable String replaced,
                @Nullable String position,
                @Nullable RowOrigin origin) {
            this(job, owner, shared, replaced, position, origin, null);
        }

        public Sync(Job job, Job owner, boolean shared, @Nullable String replaced, @Nullable String position) {
            this(job, owner, shared, replaced, position, null);
        }
    }

    /**
     * A load corrects some rows, as a replay of rejects does. The table's owner, cursor and age stay as they are.
     *
     * @param replayed the ids of the stored rejects that these rows resolve
     * @param oneForOne whether the row at each position, counted from 1, is the reject at that place in the list. If
     *     such a row is refused, its reject stays open with the new reason, and no new reject is stored.
     */
    record Correction(Job job, List<Long> replayed, boolean oneForOne) implements Purpose {
        public Correction(Job job, List<Long> replayed) {
            this(job, replayed, false);
        }
    }
}
