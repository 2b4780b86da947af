package dev.landfall.engine.run;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.ledger.Run;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.target.Publication;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.WriteOptions;
import dev.landfall.engine.plan.TablePlan;

/** One load of a planned table, as the ledger and the target see it. */
record TableLoad(TablePlan plan, Load load) {
    /** Begins a load, or adopts the one that the plan resumes. It has no staging table until {@link #stage}. */
    static TableLoad open(Run run, TablePath target, TablePlan plan) {
        UnfinishedLoad resumed = plan.resumption().resumed();
        if (resumed == null) {
            return new TableLoad(plan, run.begin(target, plan.purpose(), plan.fingerprint(), plan.splits()));
        }
        run.adopt(target, resumed.id());
        return new TableLoad(
                plan,
                new Load(resumed.id(), run.id(), target, plan.splits().splits().size(), plan.purpose()));
    }

    /** Returns the counts of the splits that are staged already. */
    RowCounts stage() {
        UnfinishedLoad resumed = plan.resumption().resumed();
        if (resumed == null) {
            plan.table().stage(load);
            return RowCounts.NONE;
        }
        plan.table().adopt(load);
        return resumed.finished().values().stream().reduce(RowCounts.NONE, RowCounts::plus);
    }

    Publication publish(Options options, RowCounts counts, RowLimit rejects) {
        options.get(WriteOptions.MAX_SHRINK).ifPresent(shrink -> checkShrink(shrink, counts.written()));
        return plan.table().publish(load, plan.mapping().rows(), counts, rejects);
    }

    private void checkShrink(RowLimit shrink, long after) {
        long before = plan.table().rowsToReplace();
        if (shrink.passedBy(before - after, before)) {
            throw LandfallException.failed(
                    "%s would have %s rows in place of %s, a loss of more than %s %s, so it was left as it is. Check the source, or raise the limit."
                            .formatted(load.target(), after, before, WriteOptions.MAX_SHRINK, shrink));
        }
    }
}
