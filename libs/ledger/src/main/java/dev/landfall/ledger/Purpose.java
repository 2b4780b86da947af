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
     * @param owner the table's owner from then on: this job, or the one that it shares the table with
     * @param shared whether other jobs' cursors on the table still hold afterwards
     * @param replaced the slice that is replaced, empty for the whole table, or null if none is; rejects from earlier
     *     loads of it are then obsolete
     * @param position where the job's cursor stands afterwards, if it has one
     * @param origin what a replay of its rejects will need; null for a load that will not be published
     * @param offsets the messages that the rows came in, if they came by a stream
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
     * Some rows are put right. The table's owner, cursor and age stay as they are.
     *
     * @param replayed the stored rejects that these rows settle
     * @param oneForOne whether the row at each position is the reject at that place in the list, from 1. If such a row
     *     is refused, its reject stays open with the new reason, and no other is made.
     */
    record Mend(Job job, List<Long> replayed, boolean oneForOne) implements Purpose {
        public Mend(Job job, List<Long> replayed) {
            this(job, replayed, false);
        }
    }
}
