package dev.landfall.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.Run;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.CursorRead;
import dev.landfall.core.source.SplitReader;
import dev.landfall.core.target.Publication;
import dev.landfall.core.target.Target;
import dev.landfall.engine.options.CursorOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.Planned;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.throttle.Throttle;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One table on its way through a run. Thread-safe, since its splits are copied side by side. */
public final class TableRun {
    private final Assignment assignment;
    private final Options options;
    private final RowLimit limit;
    private final Throttle throttle;
    private final @Nullable PollMemory polls;
    private final AtomicLong rowsRead = new AtomicLong();
    private final AtomicLong rowsRejected = new AtomicLong();
    private final List<String> notes = new CopyOnWriteArrayList<>();
    private volatile TableProgress.Phase phase = TableProgress.Phase.WAITING;
    private volatile @Nullable TablePlan plan;
    private volatile @Nullable TableLoad load;
    private volatile RowCounts counts = RowCounts.NONE;
    private volatile @Nullable LandfallException failure;
    private volatile @Nullable LandfallException failureAfterPublishing;
    private volatile List<TablePath> parents = List.of();
    private volatile boolean anothersTable;
    private volatile String refusedMode = "";
    private volatile boolean idle;
    private int splitsLeft;

    /** The memory of earlier polls is there only when following. */
    TableRun(Assignment assignment, Options options, Throttle throttle, @Nullable PollMemory polls) {
        this.throttle = throttle;
        this.assignment = assignment;
        this.options = options;
        this.limit = SyncOptions.rejectLimit(options);
        this.polls = polls;
    }

    /** A table of which this process copies one split. Only its run knows all of its rejects, so there is no limit here. */
    public static TableRun ofOneSplit(Assignment assignment, Options options, Throttle throttle) {
        return new TableRun(
                assignment, options.with(SyncOptions.MAX_REJECTS, List.of(RowLimit.ANY.toString())), throttle, null);
    }

    public Assignment assignment() {
        return assignment;
    }

    TablePath target() {
        return assignment.target();
    }

    public RowLimit limit() {
        return limit;
    }

    void plan(TablePlanner planner, Target target, Run run) {
        phase = TableProgress.Phase.WAITING;
        load = null;
        failure = null;
        counts = RowCounts.NONE;
        try {
            TableRecord record = target.ledger().table(target());
            TableRecord.Published published = record.published();
            anothersTable = published != null && !Jobs.alike(published.owner(), assignment.job());
            EarlierLoad earlier = EarlierLoad.find(options, assignment, record, target, run, polls != null)
                    .orElse(null);
            if (earlier != null) {
                skip(earlier.counts(), earlier.notes());
                return;
            }
            Planned next = planner.plan(assignment, record, ddl -> run.propose(target(), ddl));
            if (next instanceof TablePlan planned) {
                parents = planned.table().parents();
                plan = planned;
            } else if (next instanceof Planned.NothingNew nothing) {
                if (record.positions().containsKey(nothing.job().fingerprint())) {
                    run.confirm(target(), nothing.job(), nothing.position());
                }
                skip(null, nothing.notes());
            }
        } catch (RuntimeException e) {
            refusedMode = planner.chosenWrite(target()).map(TableReport::mode).orElse("");
            fail(e);
        }
    }

    /** Ends with no load: with the counts of one that stands for this run's, or with none. */
    private void skip(@Nullable RowCounts counted, List<String> why) {
        idle = counted == null;
        notes.addAll(why);
        done(requireNonNullElse(counted, RowCounts.NONE));
    }

    void stage(Target target, Run run) {
        TablePlan planned = plan;
        if (planned == null || failure != null || phase != TableProgress.Phase.WAITING) {
            return;
        }
        try {
            UnfinishedLoad abandoned = planned.resumption().abandoned();
            if (abandoned != null) {
                Mending.abandon(target, run, target(), abandoned.id());
            }
            if (polls != null && polls.isQuiet(planned)) {
                run.confirm(target(), planned.purpose().job(), planned.purpose().position());
                done(RowCounts.NONE);
            } else {
                begin(planned, run);
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void begin(TablePlan planned, Run run) {
        TableLoad opened = TableLoad.open(run, target(), planned);
        load = opened;
        counts = opened.stage();
        rowsRead.set(counts.read());
        rowsRejected.set(counts.rejected());
        synchronized (this) {
            splitsLeft = planned.splitsLeft().size();
            phase = splitsLeft == 0 ? TableProgress.Phase.STAGED : TableProgress.Phase.WAITING;
        }
    }

    List<SplitTask> splitsLeft() {
        TableLoad current = load;
        if (current == null || failure != null || phase != TableProgress.Phase.WAITING) {
            return List.of();
        }
        return current.plan().splitsLeft().stream()
                .map(split -> new SplitTask(this, current.plan(), current.load(), split))
                .toList();
    }

    void splitStarted() {
        phase = TableProgress.Phase.COPYING;
    }

    SplitReader pace(SplitReader reader) {
        return throttle.pace(reader, () -> failure != null);
    }

    void countRead(RowBatch batch) {
        rowsRead.addAndGet(batch.read());
        if (polls != null) {
            polls.copied(requireNonNull(plan), batch);
        }
    }

    /** Counts one more reject, and returns how many the table had before it. */
    public long countReject() {
        return rowsRejected.getAndIncrement();
    }

    /** Counts what a worker has read and rejected since it last told, and holds the table to its limit. */
    public void countElsewhere(long read, long rejected) {
        splitStarted();
        rowsRead.addAndGet(read);
        if (limit.gatheredEnough(rowsRejected.addAndGet(rejected))) {
            passLimit();
        }
    }

    /** Those of the splits that have ended, or before that of the rows on their way. */
    public RowCounts countsSoFar() {
        return counts.equals(RowCounts.NONE)
                ? RowCounts.of(Math.max(rowsRead.get(), rowsRejected.get()), rowsRejected.get(), 0, 0)
                : counts;
    }

    public synchronized void splitEnded(RowCounts split, boolean whole) {
        counts = counts.plus(split);
        if (whole && --splitsLeft == 0) {
            phase = TableProgress.Phase.STAGED;
        }
    }

    /** Whether every row is staged, with few enough rejects. */
    boolean isReady() {
        return phase == TableProgress.Phase.STAGED
                && failure == null
                && !limit.passedBy(counts.rejected(), counts.read());
    }

    /** Whether it was published, rather than found to have nothing new by a poll. */
    boolean wasLoaded() {
        return phase == TableProgress.Phase.DONE && (load != null || (polls == null && !idle));
    }

    List<TablePath> parents() {
        return parents;
    }

    /** Publishes the table if it can be, and otherwise records why not. */
    void conclude(Target target, Run run) {
        if (isReady()) {
            phase = TableProgress.Phase.PUBLISHING;
            publish(requireNonNull(load));
        } else if (phase == TableProgress.Phase.STAGED) {
            passLimit();
        } else {
            fail(LandfallException.retryable("The copy was stopped before its end."));
        }
        LandfallException error = failure;
        if (phase == TableProgress.Phase.DONE) {
            purge();
        } else if (error != null && phase != TableProgress.Phase.FAILED) {
            phase = TableProgress.Phase.FAILED;
            record(error, target, run);
        }
    }

    private void publish(TableLoad current) {
        try {
            Publication publication = current.publish(options, counts, limit);
            counts = publication.counts();
            if (!publication.published()) {
                Optional.ofNullable(publication.failure()).ifPresentOrElse(this::fail, this::passLimit);
                return;
            }
            if (polls != null) {
                polls.published(current.plan());
            }
            failureAfterPublishing = publication.failure();
            done(publication.counts());
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** The changes have landed whether or not this works, and reading them again does no harm. */
    private void purge() {
        TablePlan planned = plan;
        if (options.isOn(CursorOptions.PURGE_CHANGES)
                && planned != null
                && planned.read() instanceof CursorRead changes
                && notes.isEmpty()) {
            try {
                notes.add("Purged " + SyncReport.counted(changes.purge(), "change") + " from the source.");
            } catch (LandfallException e) {
                failure = new LandfallException(
                        e.kind() == LandfallException.Kind.USAGE ? e.kind() : LandfallException.Kind.FAILED,
                        "The changes have landed, but were not purged. " + e.getMessage(),
                        e);
            }
        }
    }

    /** An interrupted load stays as it is, to be resumed; and a job that never got to load another's table leaves no mark. */
    private void record(LandfallException error, Target target, Run run) {
        Load current = Optional.ofNullable(load).map(TableLoad::load).orElse(null);
        boolean news = polls == null || polls.isNews(error);
        if (error.kind() == LandfallException.Kind.TRANSIENT
                || error.kind() == LandfallException.Kind.ALREADY_RUNNING
                || (current == null && (anothersTable || !news))) {
            return;
        }
        try {
            if (current != null) {
                Mending.discard(target, run, target(), current.id());
            }
            Job job = assignment.job();
            run.fail(target(), new Purpose.Sync(job, job, false, null, null), current, counts.unpublished(), error);
        } catch (LandfallException e) {
            // The load stays unfinished in the ledger, and the next run clears it away.
            error.addSuppressed(e);
            if (e.kind() == LandfallException.Kind.ALREADY_RUNNING) {
                // That explains the first error, such as a staging table that is gone.
                failure = e;
            }
        }
    }

    private synchronized void done(RowCounts published) {
        counts = published;
        failure = null;
        phase = TableProgress.Phase.DONE;
    }

    /** Gives the table up for having too many rejects. */
    public void passLimit() {
        fail(new LandfallException(
                LandfallException.Kind.REJECT_LIMIT,
                "More rows were rejected than %s %s allows, so nothing was published. Mend them, or raise the limit."
                        .formatted(SyncOptions.MAX_REJECTS, limit),
                null));
    }

    /** Gives the table up, unless it is done. Its first failure is the one kept: those of its other splits follow from it. */
    public synchronized void fail(Throwable cause) {
        if (failure == null && phase != TableProgress.Phase.DONE) {
            failure = LandfallException.from(cause);
        }
    }

    synchronized void failUnplanned(LandfallException cause) {
        failure = null;
        fail(cause);
    }

    public @Nullable LandfallException failure() {
        return failure;
    }

    /** It is the run's failure and not the table's, which must not be loaded again for it. */
    @Nullable
    LandfallException failureAfterPublishing() {
        return failureAfterPublishing;
    }

    boolean isInterrupted() {
        LandfallException error = failure;
        return error != null && error.kind() == LandfallException.Kind.TRANSIENT;
    }

    TableProgress progress() {
        TablePlan planned = plan;
        return new TableProgress(
                target(),
                failure == null ? phase : TableProgress.Phase.FAILED,
                rowsRead.get(),
                planned == null ? 0 : planned.splits().estimatedRows());
    }

    synchronized TableReport report() {
        TablePlan planned = plan;
        boolean published = phase == TableProgress.Phase.DONE;
        LandfallException error =
                published || failure != null ? failure : LandfallException.failed("The run was stopped.");
        TableReport report = planned == null
                ? TableReport.unplanned(assignment, refusedMode, notes)
                : TableReport.of(assignment, planned, notes);
        return report.with(published ? counts : counts.unpublished(), published ? report.ddl() : List.of(), error);
    }
}
