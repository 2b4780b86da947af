package dev.landfall.ledger;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TableModel;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger holds on one target table.
 *
 * @param published null until a sync of the table has been published
 * @param positions the position of each job's cursor, by the job's fingerprint
 */
public record TableRecord(
        @Nullable Published published, @Nullable UnfinishedLoad unfinished, Map<String, String> positions) {
    public static final TableRecord EMPTY = new TableRecord(null, null, Map.of());

    /**
     * The latest sync that readers can see.
     *
     * @param job the fingerprint of the job that made the sync, which need not be the owner
     * @param runEnded false if the run that published the sync has not recorded its end, as when it died
     * @param age the time since the sync, by the ledger's clock
     */
    public record Published(
            long loadId,
            long runId,
            String job,
            Job owner,
            TableModel model,
            RowCounts counts,
            boolean runEnded,
            Duration age) {}
}
