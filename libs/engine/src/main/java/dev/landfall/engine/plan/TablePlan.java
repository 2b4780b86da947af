package dev.landfall.engine.plan;

import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.overlap.ScanOverlap;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.UnfinishedLoad;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one table will be loaded.
 *
 * @param ownPosition whether the source itself has told which rows are new
 * @param fingerprint what must be unchanged for this load to be resumed
 * @param reloadsEmptied whether the table has been emptied, so that it lacks even the rows that were loaded last
 * @param overlap present if the engine must filter out the rows that earlier loads have had
 * @param notes sentences for the summary
 */
public record TablePlan(
        Scan read,
        boolean ownPosition,
        RowMapping mapping,
        ManagedLoad table,
        Write write,
        Purpose.Sync purpose,
        SplitPlan splits,
        String fingerprint,
        Resumption resumption,
        boolean reloadsEmptied,
        @Nullable ScanOverlap overlap,
        List<String> notes)
        implements PlanResult {

    public List<Split> splitsLeft() {
        UnfinishedLoad resumed = resumption.resumed();
        return splits.splits().stream()
                .filter(split -> resumed == null || !resumed.finished().containsKey(split.number()))
                .toList();
    }

    /** Whether a resumed load must show its finished splits to be unchanged. Files and replies have their own checks. */
    public boolean checksKeptSplits() {
        return splits.resumable() && !ownPosition;
    }

    /** Begins a load, or adopts the one that is resumed. It has no staging table until {@link #stage}. */
    public Load begin(Run run, TablePath target) {
        UnfinishedLoad resumed = resumption.resumed();
        if (resumed == null) {
            return run.begin(target, purpose, fingerprint, splits);
        }
        run.adopt(target, resumed.id());
        return new Load(
                resumed.id(),
                resumed.commitId().token(),
                run.id(),
                target,
                splits.splits().size(),
                purpose);
    }

    /** Returns the counts of the splits that are staged already. */
    public RowCounts stage(Load load) {
        UnfinishedLoad resumed = resumption.resumed();
        if (resumed == null) {
            table.begin(load);
            return RowCounts.NONE;
        }
        table.adopt(load);
        return resumed.finished().values().stream().reduce(RowCounts.NONE, RowCounts::plus);
    }
}
