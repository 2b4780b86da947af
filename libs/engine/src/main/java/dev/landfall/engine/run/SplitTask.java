package dev.landfall.engine.run;

import dev.landfall.connector.source.Split;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.write.SplitPipeline;
import dev.landfall.ledger.Load;

/** A split that is waiting for a channel. */
public record SplitTask(TableState table, TablePlan plan, Load load, Split split) {
    long estimatedRows() {
        return plan.splits().estimatedRows() / plan.splits().splits().size();
    }

    /** Whether it is the whole of a table of few rows. */
    public boolean isSmall() {
        return plan.splits().splits().size() == 1 && plan.splits().isSmall();
    }

    /** Opens the split's reader and writer. The listener hears of each reject. */
    public SplitCopy open(SplitPipeline.RejectListener listener) {
        return new SplitCopy(this, listener);
    }
}
