package dev.landfall.ledger;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.Committable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A load that was interrupted.
 *
 * @param finished the counts of the splits that committed, by number
 * @param checksums the checksums of the rows that those splits read; none for splits that were stored in format 1
 * @param committables what the splits' writers prepared, where the ledger is apart from the target
 * @param position the position of the job's cursor once the load is published
 * @param idle the time since the load's last commit, by the ledger's clock
 */
public record UnfinishedLoad(
        CommitId commitId,
        String fingerprint,
        SplitPlan plan,
        Map<Integer, RowCounts> finished,
        Map<Integer, Long> checksums,
        List<Committable> committables,
        @Nullable String position,
        Duration idle) {
    public long id() {
        return commitId.number();
    }
}
