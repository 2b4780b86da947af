package dev.landfall.engine.run;

import dev.landfall.connector.source.Split;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.write.SplitPipeline;
import dev.landfall.ledger.Load;

/** A split that is still to be copied, with all that its copy needs. */
public record SplitTask(TableState table, TablePlan plan, Load load, Split split) {
    long estimatedRows() {
        return plan.splits().estimatedRows() / plan.splits().splits().size();
    }

    /** Whether this split is the whole of a table with few rows. */
    public boolean isSmall() {
        return plan.splits().splits().size() == 1 && plan.splits().isSmall();
    }

    /** Opens the split's reader and writer. The listener hears of each reject. */
    public SplitCopy open(SplitPipeline.RejectListener listener) {
        return new SplitCopy(this, listener);
    }
}
