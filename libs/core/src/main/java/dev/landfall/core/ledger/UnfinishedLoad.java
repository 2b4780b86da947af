package dev.landfall.core.ledger;

import dev.landfall.core.row.RowCounts;
import dev.landfall.core.source.SplitPlan;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A load that was interrupted.
 *
 * @param finished the counts of the splits that committed, by number
 * @param checksums those of the rows that they read; none for splits that were stored in format 1
 * @param position where its job's cursor stands once it is published
 * @param idle the time since its last commit, by the target's clock
 */
public record UnfinishedLoad(
        long id,
        String fingerprint,
        SplitPlan plan,
        Map<Integer, RowCounts> finished,
        Map<Integer, Long> checksums,
        @Nullable String position,
        Duration idle) {}
