package dev.landfall.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.options.RunOptions;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.EmptyReplacement;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.PlanResult;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.report.TableProgress.Phase;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.target.CommitInDoubt;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.engine.throttle.Throttle;
import dev.landfall.engine.write.ShrinkGuard;
import dev.landfall.engine.write.StagedLoad;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.TableRecord;
import dev.landfall.ledger.UnfinishedLoad;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes one table through a run: plans its load, begins the load, and publishes it once its splits have been copied.
 */
final class TableRun {
    private final Assignment assignment;
    private final Options options;
    private final @Nullable PollMemory polls;
    private final TableState state;
    private final List<String> notes = new CopyOnWriteArrayList<>();
    /**
     * The latest plan. It is kept between attempts, since the next attempt may find that its load was published after
     * all.
     */
    private volatile @Nullable TablePlan plan;
    /** The load of the current attempt, once it has begun. */
    private volatile @Nullable StagedLoad load;

    /** Makes a fresh plan, for when this attempt resumes a load whose finished splits turn out to be out of date. */
    private volatile @Nullable Supplier<TablePlan> startOver;

    private volatile @Nullable LandfallException failureAfterPublishing;
    private volatile List<TablePath> parents = List.of();
    private volatile boolean belongsToAnotherJob;
    private volatile String refusedMode = "";
    private volatile boolean idle;

    /** Whether the load continues from a position, and so relies on the rows that the table had when the load began. */
    private volatile boolean addsToRows;

    /** @param polls what earlier polls have loaded; null unless the run follows */
    TableRun(Assignment assignment, Options options, Throttle throttle, @Nullable PollMemory polls) {
        this.assignment = assignment;
        this.options = options;
        this.polls = polls;
        this.state = new TableState(assignment, RunOptions.rejectLimit(options), throttle, batch -> {
            if (polls != null) {
                polls.copied(requireNonNull(plan), batch);
            }
        });
    }

    TablePath target() {
        return assignment.target();
    }

    TableState state() {
        return state;
    }

    void plan(TablePlanner planner, ManagedTarget target, Run run) {
        state.reset();
        load = null;
        startOver = null;
        if (polls != null && polls.delayed().restsThisPoll()) {
            skip(null, List.of());
            return;
        }
        try {
            TableRecord record = target.ledger().table(target());
            TableRecord.Published published = record.published();
            belongsToAnotherJob = published != null && !Jobs.alike(published.owner(), assignment.job());
            EarlierLoad earlier = EarlierLoad.find(options, assignment, record, target, run, polls != null)
                    .orElse(null);
            if (earlier != null) {
                skip(earlier.counts(), earlier.notes());
                return;
            }
            PlanResult next = planner.plan(assignment, record, ddl -> run.propose(target(), ddl));
            if (next instanceof PlanResult.Resuming resuming) {
                startOver = resuming.startOver();
                next = resuming.plan();
            }
            if (next instanceof TablePlan planned) {
                parents = planned.table().parents();
                plan = planned;
            } else if (next instanceof PlanResult.NothingNew nothing) {
                if (record.positions().containsKey(nothing.job().fingerprint())) {
                    run.confirm(target(), nothing.job(), nothing.position());
                }
                if (polls != null) {
                    polls.delayed().foundNone();
                }
                skip(null, nothing.notes());
            }
        } catch (RuntimeException e) {
            refusedMode = planner.chosenWrite(target()).map(TableReport::mode).orElse("");
            state.fail(e);
        }
    }

    /**
     * Finishes without a load.
     *
     * @param counted the counts of an earlier load that stands for this one; null if there was nothing to do
     */
    private void skip(@Nullable RowCounts counted, List<String> why) {
        idle = counted == null;
        notes.addAll(why);
        state.done(requireNonNullElse(counted, RowCounts.NONE));
    }

    /**
     * Gives the table the failure that ended the whole run's planning, in place of the failure of any earlier attempt.
     */
    void failUnplanned(LandfallException cause) {
        if (state.phase() != Phase.DONE) {
            state.replaceFailure(cause);
        }
    }

    void stage(ManagedTarget target, Run run) {
        TablePlan planned = plan;
        if (planned == null || !state.isHealthyIn(Phase.WAITING)) {
            return;
        }
        try {
            Supplier<TablePlan> afresh = startOver;
            if (afresh != null && !KeptSplits.areUnchanged(planned, SyncOptions.channels(options), state::pace)) {
                planned = afresh.get();
                plan = planned;
            }
            UnfinishedLoad abandoned = planned.resumption().abandoned();
            if (abandoned != null) {
                StagedLoad.abandon(target, run, abandoned.commitId());
            }
            if (polls != null && polls.isUnchanged(planned)) {
                run.confirm(target(), planned.purpose().job(), planned.purpose().position());
                polls.delayed().foundNone();
                state.done(RowCounts.NONE);
            } else if (polls != null
                    && target.rolling().isPresent()
                    && polls.delayed().delays(planned, target.rolling().get())) {
                state.done(RowCounts.NONE);
            } else {
                addsToRows = planned.purpose().position() != null
                        && !(planned.write() instanceof Write.Replace)
                        && target.countRows(target(), 1).orElse(0) > 0;
                Load begun = planned.begin(run, target());
                load = new StagedLoad(target, run, planned.table(), begun);
                state.begin(planned.stage(begun), planned.splitsLeft().size());
            }
        } catch (RuntimeException e) {
            state.fail(e);
        }
    }

    List<SplitTask> splitsLeft() {
        StagedLoad begun = load;
        if (begun == null || !state.isHealthyIn(Phase.WAITING)) {
            return List.of();
        }
        TablePlan planned = requireNonNull(plan);
        return planned.splitsLeft().stream()
                .map(split -> new SplitTask(state, planned, begun.entry(), split))
                .toList();
    }

    /** Whether the table was loaded. It was not if the run found nothing new for it. */
    boolean wasLoaded() {
        return state.phase() == Phase.DONE && (load != null || (polls == null && !idle));
    }

    List<TablePath> parents() {
        return parents;
    }

    /** Publishes the table if all of its splits are staged, and otherwise records why it was not published. */
    void conclude(ManagedTarget target, Run run) {
        if (state.isHealthyIn(Phase.STAGED)) {
            publish(requireNonNull(plan), requireNonNull(load));
        } else {
            state.fail(LandfallException.retryable("The copy was stopped before its end."));
        }
        findFirstRejects();
        LandfallException error = state.failure();
        if (polls != null) {
            polls.delayed().pollEnded(state.phase() == Phase.DONE);
        }
        if (state.phase() == Phase.DONE) {
            purge();
        } else if (error != null && state.phase() != Phase.FAILED) {
            state.enter(Phase.FAILED);
            record(error, run);
        }
    }

    private void findFirstRejects() {
        StagedLoad begun = load;
        if (begun != null && state.counts().rejected() > 0 && state.phase() != Phase.FAILED && !state.isInterrupted()) {
            try {
                state.setFirstRejects(begun.firstRejects());
            } catch (LandfallException e) {
                // The table's outcome stands without them, and 'rejects list' has them all.
            }
        }
    }

    /** Returns the plan of the load that this attempt has published, if there is one. */
    Optional<TablePlan> published() {
        return state.phase() == Phase.DONE && load != null ? Optional.ofNullable(plan) : Optional.empty();
    }

    private void publish(TablePlan planned, StagedLoad begun) {
        state.enter(Phase.PUBLISHING);
        try {
            CommitResult publication = begun.publish(
                    planned.mapping().rows(),
                    state.counts(),
                    state.limit(),
                    shrinkGuard(planned.table()),
                    () -> checkNotEmptied(begun.target()));
            if (!publication.published()) {
                state.recount(publication.counts());
                Optional.ofNullable(publication.failure()).ifPresentOrElse(state::fail, state::passLimit);
                return;
            }
            if (polls != null) {
                polls.published(planned);
            }
            failureAfterPublishing = publication.failure();
            state.done(publication.counts());
        } catch (RuntimeException e) {
            state.fail(e);
        }
    }

    private ShrinkGuard shrinkGuard(ManagedLoad table) {
        RowLimit maxShrink = options.get(LoadOptions.MAX_SHRINK).orElse(null);
        return new ShrinkGuard(
                target(),
                written -> EmptyReplacement.refusal(options, target(), written, table::rowsToReplace),
                maxShrink == null ? 0 : table.rowsToReplace(),
                maxShrink,
                OptionalLong.empty());
    }

    /**
     * Fails if someone has emptied the table during the load. Once the new rows were in it, no later run could tell.
     * The next plan decides what becomes of the position.
     */
    private void checkNotEmptied(ManagedTarget target) {
        if (addsToRows && target.countRows(target(), 1).orElse(1) == 0) {
            throw LandfallException.retryable(target() + " was emptied while its new rows were being read.");
        }
    }

    /** Deletes the loaded changes from the source's change table. If that fails, reading them again does no harm. */
    private void purge() {
        TablePlan planned = plan;
        // When another table is retried, this method is called again for this table.
        boolean tried = !notes.isEmpty() || state.failure() != null;
        if (options.isOn(CursorOptions.PURGE_CHANGES)
                && !tried
                && planned != null
                && planned.purpose().position() != null) {
            try {
                notes.add("Purged " + Plurals.counted(planned.read().purge(), "change") + " from the source.");
            } catch (LandfallException e) {
                state.replaceFailure(new LandfallException(
                        e.kind() == LandfallException.Kind.USAGE ? e.kind() : LandfallException.Kind.FAILED,
                        "The changes have landed, but were not purged. " + e.getMessage(),
                        e));
            }
        }
    }

    /**
     * Records a failure in the ledger, and removes the staged rows. An interrupted load is left as it is, to be
     * resumed. A job that never began to load another job's table leaves no record.
     */
    private void record(LandfallException error, Run run) {
        StagedLoad begun = load;
        boolean isNew = polls == null || polls.isNewFailure(error);
        if (error.kind() == LandfallException.Kind.TRANSIENT
                || CommitInDoubt.caused(error)
                || error.kind() == LandfallException.Kind.ALREADY_RUNNING
                || (begun == null && (belongsToAnotherJob || !isNew))) {
            return;
        }
        try {
            Job job = assignment.job();
            Purpose purpose = new Purpose.Sync(job, job, false, null, null);
            RowCounts counts = state.counts().unpublished();
            if (begun == null) {
                run.fail(target(), purpose, null, counts, error);
            } else {
                begun.fail(purpose, counts, error);
            }
        } catch (LandfallException e) {
            // The load stays unfinished in the ledger, and the next run clears it away.
            error.addSuppressed(e);
            if (e.kind() == LandfallException.Kind.ALREADY_RUNNING) {
                // Another run has taken the table over, which explains the first error, such as a missing staging
                // table.
                state.replaceFailure(e);
            }
        }
    }

    /**
     * What went wrong after the rows were committed. This counts as the run's failure, since the table must not be
     * loaded again.
     */
    @Nullable
    LandfallException failureAfterPublishing() {
        return failureAfterPublishing;
    }

    TableProgress progress() {
        TablePlan planned = plan;
        return state.progress(planned == null ? 0 : planned.splits().estimatedRows());
    }

    TableReport report() {
        TablePlan planned = plan;
        return state.report(
                planned == null
                        ? TableReport.unplanned(assignment, refusedMode, notes)
                        : TableReport.of(assignment, planned, notes));
    }
}
