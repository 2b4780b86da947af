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
 * Checks the finished splits that a resumed load would keep. They were read before the interruption, and the other
 * splits will be read now. Together they are one state of the table only if the source still has exactly the rows of
 * the finished splits.
 */
final class KeptSplits {
    private KeptSplits() {}

    /**
     * Reads the finished splits again, in the snapshot that the other splits will use, and stops at the first that
     * differs.
     *
     * @param pace applies the job's rate limit to a reader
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
