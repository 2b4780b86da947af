package dev.landfall.engine.run;

import dev.landfall.core.ledger.Load;
import dev.landfall.core.source.Split;
import dev.landfall.engine.plan.TablePlan;

/** A split that is waiting for a channel. */
public record SplitTask(TableRun table, TablePlan plan, Load load, Split split) {

    long estimatedRows() {
        return plan.splits().estimatedRows() / plan.splits().splits().size();
    }

    public SplitCopy open() {
        return new SplitCopy(this);
    }
}
