package dev.landfall.engine.run;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowChecksum;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.util.Channels;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.ledger.UnfinishedLoad;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/**
 * Checks the splits that a resumed load would keep. They were read before the interruption and the rest will be read now,
 * so together they are one state of the table only if the source still has just the rows that they hold.
 */
final class KeptSplits {
    private KeptSplits() {}

    /**
     * Reads those splits again, in the snapshot that the rest will be read in, and stops at the first that differs.
     *
     * @param pace holds a reader to the job's rate
     */
    static boolean areUnchanged(TablePlan plan, int channels, UnaryOperator<SplitReader> pace) {
        UnfinishedLoad resumed = plan.resumption().resumed();
        if (resumed == null || !plan.checksKeptSplits()) {
            return true;
        }
        List<Split> kept = plan.splits().splits().stream()
                .filter(split -> resumed.finished().containsKey(split.number()))
                .toList();
        AtomicBoolean unchanged = new AtomicBoolean(true);
        Channels.each(channels, kept, split -> {
            Long before = resumed.checksums().get(split.number());
            if (unchanged.get()
                    && (before == null
                            || before != checksum(pace.apply(plan.read().open(split))))) {
                unchanged.set(false);
            }
        });
        return unchanged.get();
    }

    private static long checksum(SplitReader reader) {
        RowChecksum checksum = RowChecksum.quick();
        try (reader) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                checksum.add(batch);
            }
        }
        return checksum.value();
    }
}
