package dev.landfall.engine.plan;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.Run;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Increment;
import dev.landfall.core.source.Split;
import dev.landfall.core.source.SplitPlan;
import dev.landfall.core.source.TableRead;
import dev.landfall.core.target.TargetTable;
import dev.landfall.core.target.Write;
import dev.landfall.engine.options.WriteOptions;
import java.util.List;

/**
 * How one table will be loaded.
 *
 * @param fingerprint what must be unchanged for this load to be resumed
 * @param refills whether the table has been emptied, so that it lacks even the rows that were loaded last
 * @param notes sentences for the summary
 */
public record TablePlan(
        TableRead read,
        RowMapping mapping,
        TargetTable table,
        Write write,
        Purpose.Sync purpose,
        SplitPlan splits,
        String fingerprint,
        Resumption resumption,
        boolean refills,
        List<String> notes)
        implements Planned {

    public List<Split> splitsLeft() {
        UnfinishedLoad resumed = resumption.resumed();
        return splits.splits().stream()
                .filter(split -> resumed == null || !resumed.finished().containsKey(split.number()))
                .toList();
    }

    /** Whether a resumed load must show its finished splits to be unchanged. Files and replies have their own checks. */
    public boolean checksKeptSplits() {
        return splits.resumable() && !(read instanceof Increment);
    }

    /** Begins a load, or adopts the one that is resumed. It has no staging table until {@link #stage}. */
    public Load begin(Run run, TablePath target) {
        UnfinishedLoad resumed = resumption.resumed();
        if (resumed == null) {
            return run.begin(target, purpose, fingerprint, splits);
        }
        run.adopt(target, resumed.id());
        return new Load(resumed.id(), run.id(), target, splits.splits().size(), purpose);
    }

    /** Returns the counts of the splits that are staged already. */
    public RowCounts stage(Load load) {
        UnfinishedLoad resumed = resumption.resumed();
        if (resumed == null) {
            table.stage(load);
            return RowCounts.NONE;
        }
        table.adopt(load);
        return resumed.finished().values().stream().reduce(RowCounts.NONE, RowCounts::plus);
    }

    /** Fails if so few rows in place of those that it replaces would be a greater loss than the limit. */
    public void checkShrink(Load load, RowLimit shrink, long after) {
        long before = table.rowsToReplace();
        if (shrink.passedBy(before - after, before)) {
            throw LandfallException.failed(
                    "%s would have %s rows in place of %s, a loss of more than %s %s, so it was left as it is. Check the source, or raise the limit."
                            .formatted(load.target(), after, before, WriteOptions.MAX_SHRINK, shrink));
        }
    }
}
