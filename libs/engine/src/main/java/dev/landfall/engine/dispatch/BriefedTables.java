package dev.landfall.engine.dispatch;

import static java.util.Objects.requireNonNull;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Dispatch;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.Split;
import dev.landfall.core.target.Target;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.TableState;
import dev.landfall.engine.throttle.Throttle;
import org.jspecify.annotations.Nullable;

/** Makes a worker's tasks. A table's splits come one after another, so only the last plan is kept. For one thread. */
final class BriefedTables {
    private record Replanned(Assignment assignment, TablePlan plan, Load load) {}

    private final Brief brief;
    private final Options options;
    private final long runId;
    private final Target target;
    private final Throttle throttle;
    private final TablePlanner planner;
    private final String server;
    private @Nullable Replanned last;

    BriefedTables(Brief brief, long runId, Source source, Target target, Throttle throttle) {
        this.brief = brief;
        this.options = Options.restore(brief.options());
        this.runId = runId;
        this.target = target;
        this.throttle = throttle;
        this.planner = new TablePlanner(options, source, target, brief.tablesInRun());
        this.server = source.identity();
    }

    SplitTask task(Dispatch.Offer offer) {
        Replanned table = last != null && last.load().id() == offer.loadId() ? last : plan(offer.loadId());
        last = table;
        Split split = table.plan().splits().splits().get(offer.split() - 1);
        return new SplitTask(TableState.ofOneSplit(table.assignment(), throttle), table.plan(), table.load(), split);
    }

    private Replanned plan(long loadId) {
        Brief.Table table = requireNonNull(brief.tables().get(loadId));
        Assignment assignment = new Assignment(table.source(), table.target(), table.job());
        Job here = Jobs.of(table.job().source(), Jobs.server(table.job()), options);
        if (!Jobs.readsFrom(table.job(), server)
                || !here.fingerprint().equals(table.job().fingerprint())) {
            throw LandfallException.usage(
                    "On a worker, the source's address leads to another server, or a hash has another key. Make them the same on every machine.");
        }
        TableRecord record = target.ledger().table(table.target());
        UnfinishedLoad begun = record.unfinished();
        if (begun == null || begun.id() != loadId) {
            throw LandfallException.retryable("The load has been given up.");
        }
        TablePlan plan = planner.planAgain(assignment, record, table.read());
        if (!plan.fingerprint().equals(begun.fingerprint())) {
            throw LandfallException.retryable(
                    "%s or its target was altered after the run had planned it, so it must be read again."
                            .formatted(table.source().path()));
        }
        Load load =
                new Load(loadId, runId, table.target(), plan.splits().splits().size(), plan.purpose());
        plan.table().join(load);
        return new Replanned(assignment, plan, load);
    }
}
