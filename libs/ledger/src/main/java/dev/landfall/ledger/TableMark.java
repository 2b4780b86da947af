package dev.landfall.ledger;

import dev.landfall.connector.schema.TablePath;
import java.time.Duration;

/**
 * A fact about a target table that is recorded apart from its loads. A table has at most one mark of each kind.
 *
 * @param runId the run that made the mark, or 0 if no run did
 * @param age the time since the mark was made, by the ledger's clock
 */
public record TableMark(TablePath target, Kind kind, long runId, String detail, Duration age) {
    public enum Kind {
        /** The run polls the table under {@code --follow}. A sync that ends by itself removes the mark. */
        FOLLOWED,
        /** The table's source has sent a heartbeat through the stream that the detail names. */
        HEARD,
        /** The source table was renamed or dropped, as the detail says. The mark lapses when the table is next synced. */
        SOURCE_GONE,
        /** The table's capture has been told to leave it out. The mark lapses when the table is next synced. */
        LEFT_OUT,
        /**
         * A rename or a drop has broken the views that the detail names, one on each line. They may have been repaired
         * since.
         */
        BROKE_VIEWS,
        /**
         * A stream has added back the dropped columns that the detail names, one on each line, so earlier rows have no values in
         * them. The stream removes the mark when it next loads the table whole.
         */
        COLUMNS_DROPPED,
        /** The user no longer expects the table to be current. The mark lapses when a job next syncs the table, or tries to. */
        RETIRED
    }
}
