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
 * @param checksums those of the rows that they read; none for splits that were stored in format 1
 * @param committables what their writers returned, where the ledger is apart from the target
 * @param position where its job's cursor stands once it is published
 * @param idle the time since its last commit, by the target's clock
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
