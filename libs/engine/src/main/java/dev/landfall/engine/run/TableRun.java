package dev.landfall.engine.run;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.ledger.Run;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.ledger.UnfinishedLoad;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.row.RowLimit;
import dev.landfall.core.target.Publication;
import dev.landfall.core.target.Target;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.plan.TablePlan;
import dev.landfall.engine.plan.TablePlanner;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.report.TableReport;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One table on its way through a run. Thread-safe, since its splits are copied side by side. */
public final class TableRun {
    private final Assignment assignment;
    private final RowLimit limit;
    private final AtomicLong rowsRead = new AtomicLong();
    private final AtomicLong rowsRejected = new AtomicLong();
    private TableProgress.Phase phase = TableProgress.Phase.WAITING;
    private @Nullable TablePlan plan;
    private @Nullable Load load;
    private @Nullable Long lastLoadId;
    private RowCounts counts = RowCounts.NONE;
    private int splitsLeft;
    private boolean foreign;
    private List<String> ddl = List.of();
    private @Nullable LandfallException failure;

    TableRun(Assignment assignment, RowLimit limit) {
        this.assignment = assignment;
        this.limit = limit;
    }

    public Assignment assignment() {
        return assignment;
    }

    public RowLimit limit() {
        return limit;
    }

    void stage(TablePlanner planner, Target target, Run run) {
        Long earlierLoad = reset();
        try {
            TableRecord record = target.ledger().table(assignment.target());
            TableRecord.Published published = record.published();
            if (published != null && earlierLoad != null && published.loadId() == earlierLoad) {
                // The commit went through, though word of it never came back.
                done(published.counts());
                return;
            }
            synchronized (this) {
                foreign = published != null && !published.owner().equals(assignment.job());
            }
            TablePlan planned = planner.plan(assignment, record);
            planned.converter();
            begin(planned, target, run);
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private synchronized @Nullable Long reset() {
        phase = TableProgress.Phase.WAITING;
        load = null;
        failure = null;
        counts = RowCounts.NONE;
        return lastLoadId;
    }

    private void begin(TablePlan planned, Target target, Run run) {
        UnfinishedLoad abandoned = planned.abandoned();
        if (abandoned != null) {
            target.discard(abandoned.id());
            run.forget(assignment.target(), abandoned.id());
        }
        UnfinishedLoad resumed = planned.resumed();
        Load begun = resumed == null
                ? run.begin(assignment.target(), assignment.job(), planned.fingerprint(), planned.splits())
                : run.resume(assignment.target(), assignment.job(), resumed);
        List<String> statements = planned.table().ddl();
        synchronized (this) {
            plan = planned;
            load = begun;
            lastLoadId = begun.id();
            ddl = statements;
            splitsLeft = planned.splitsLeft().size();
            if (resumed != null) {
                counts = resumed.finished().values().stream().reduce(RowCounts.NONE, RowCounts::plus);
            }
            rowsRead.set(counts.read());
            rowsRejected.set(counts.rejected());
        }
        if (resumed == null) {
            planned.table().stage(begun);
        } else {
            planned.table().adopt(begun);
        }
    }

    synchronized List<SplitTask> splitsLeft() {
        TablePlan planned = plan;
        Load current = load;
        if (planned == null || current == null || failure != null || phase != TableProgress.Phase.WAITING) {
            return List.of();
        }
        return planned.splitsLeft().stream()
                .map(split -> new SplitTask(this, planned, current, split))
                .toList();
    }

    synchronized void splitStarted() {
        phase = TableProgress.Phase.COPYING;
    }

    void countRead(long rows) {
        rowsRead.addAndGet(rows);
    }

    /** Counts one more reject, and returns how many the table had before it. */
    public long countReject() {
        return rowsRejected.getAndIncrement();
    }

    synchronized void splitEnded(RowCounts split, boolean whole) {
        counts = counts.plus(split);
        if (whole && --splitsLeft == 0) {
            phase = TableProgress.Phase.STAGED;
        }
    }

    /** Publishes the table if it can be, and otherwise records why not. */
    void conclude(Target target, Run run) {
        TablePlan planned;
        Load current;
        synchronized (this) {
            if (phase == TableProgress.Phase.DONE || phase == TableProgress.Phase.FAILED) {
                return;
            }
            if (failure == null && splitsLeft > 0) {
                failure = LandfallException.retryable("The copy was stopped before its end.");
            } else if (failure == null && limit.passedBy(counts.rejected(), counts.read())) {
                passLimit();
            }
            planned = plan;
            current = load;
            phase = TableProgress.Phase.PUBLISHING;
        }
        if (failure() == null && planned != null && current != null) {
            publish(planned, current);
        }
        LandfallException error = failure();
        if (error != null) {
            record(error, current, target, run);
        }
    }

    private void publish(TablePlan planned, Load current) {
        try {
            Publication publication =
                    planned.table().publish(current, planned.read().schema(), counts(), limit);
            if (publication.published()) {
                done(publication.counts());
            } else {
                synchronized (this) {
                    counts = publication.counts();
                    passLimit();
                }
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    /** An interrupted load stays as it is, to be resumed; and a job that never got to load another's table leaves no mark on it. */
    private void record(LandfallException error, @Nullable Load current, Target target, Run run) {
        synchronized (this) {
            phase = TableProgress.Phase.FAILED;
            if (foreign && current == null) {
                return;
            }
        }
        if (error.kind() == LandfallException.Kind.TRANSIENT
                || error.kind() == LandfallException.Kind.ALREADY_RUNNING) {
            return;
        }
        try {
            if (current != null) {

                target.discard(current.id());
            }
            run.fail(assignment.target(), assignment.job(), current, counts().unpublished(), error);
        } catch (LandfallException e) {
            // The load stays unfinished in the ledger, and the next run clears it away.
            error.addSuppressed(e);
        }
    }

    private synchronized void done(RowCounts published) {
        counts = published;
        phase = TableProgress.Phase.DONE;
    }

    /** Gives the table up for having too many rejects. */
    public synchronized void passLimit() {
        fail(new LandfallException(
                LandfallException.Kind.REJECT_LIMIT,
                "More rows were rejected than %s %s allows, so nothing was published. Mend them, or raise the limit."
                        .formatted(SyncOptions.MAX_REJECTS, limit),
                null));
    }

    /** Gives the table up. Its first failure is the one kept: those of its other splits follow from it. */
    public synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = LandfallException.from(cause);
        }
    }

    synchronized void failUnplanned(LandfallException cause) {
        failure = cause;
    }

    public synchronized @Nullable LandfallException failure() {
        return failure;
    }

    synchronized boolean isInterrupted() {
        return failure != null && failure.kind() == LandfallException.Kind.TRANSIENT;
    }

    private synchronized RowCounts counts() {
        return counts;
    }

    synchronized TableProgress progress() {
        long estimate = plan == null ? 0 : plan.splits().estimatedRows();
        return new TableProgress(
                assignment.target(), failure == null ? phase : TableProgress.Phase.FAILED, rowsRead.get(), estimate);
    }

    synchronized TableReport report() {
        boolean published = phase == TableProgress.Phase.DONE;
        return new TableReport(
                assignment.job().source(),
                assignment.target(),
                published ? counts : counts.unpublished(),
                plan == null ? 0 : plan.splits().splits().size(),
                published ? ddl : List.of(),
                plan == null ? List.of() : plan.notes(),
                published ? null : requireNonNullElse(failure, LandfallException.failed("The run was stopped.")));
    }
}
