package dev.landfall.engine.dispatch;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.Split;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.run.SplitTask;
import dev.landfall.engine.run.TableState;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.engine.throttle.Throttle;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.SplitQueue;
import dev.landfall.ledger.TableRecord;
import dev.landfall.ledger.UnfinishedLoad;
import org.jspecify.annotations.Nullable;

/**
 * Turns a worker's offers into tasks. A table's splits are offered one after another, so only the latest plan is kept.
 * One thread uses it.
 */
final class WorkerTables {
    private record Replanned(Assignment assignment, TablePlan plan, Load load) {}

    private final JobSpec jobSpec;
    private final Options options;
    private final long runId;
    private final ManagedTarget target;
    private final Throttle throttle;
    private final TablePlanner planner;
    private final String server;
    private @Nullable Replanned last;

    WorkerTables(JobSpec jobSpec, long runId, Source source, ManagedTarget target, Throttle throttle) {
        this.jobSpec = jobSpec;
        this.options = Options.restore(jobSpec.options());
        this.runId = runId;
        this.target = target;
        this.throttle = throttle;
        this.planner = new TablePlanner(options, source, target, jobSpec.tablesInRun());
        this.server = source.identity();
    }

    SplitTask task(SplitQueue.Offer offer) {
        Replanned table = last != null && last.load().id() == offer.loadId() ? last : plan(offer.loadId());
        last = table;
        Split split = table.plan().splits().splits().get(offer.split() - 1);
        return new SplitTask(TableState.ofOneSplit(table.assignment(), throttle), table.plan(), table.load(), split);
    }

    private Replanned plan(long loadId) {
        JobSpec.Table table = requireNonNull(jobSpec.tables().get(loadId));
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
        Load load = new Load(
                loadId,
                begun.commitId().token(),
                runId,
                table.target(),
                plan.splits().splits().size(),
                plan.purpose());
        plan.table().join(load);
        return new Replanned(assignment, plan, load);
    }
}
