package dev.landfall.engine.run;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.engine.plan.Assignment;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.report.TableProgress.Phase;
import dev.landfall.engine.report.TableReport;
import dev.landfall.engine.throttle.Throttle;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds one table's phase, counts and failure. Thread-safe, since the table's splits are copied in parallel. */
public final class TableState {
    private final Assignment assignment;
    private final RowLimit limit;
    private final Throttle throttle;
    private final Consumer<RowBatch> onRead;
    private final AtomicLong rowsRead = new AtomicLong();
    private final AtomicLong rowsRejected = new AtomicLong();
    private volatile Phase phase = Phase.WAITING;
    private volatile RowCounts counts = RowCounts.NONE;
    private volatile @Nullable LandfallException failure;
    private int splitsLeft;
    private boolean passedLimit;
    private List<RejectSummary> firstRejects = List.of();

    TableState(Assignment assignment, RowLimit limit, Throttle throttle, Consumer<RowBatch> onRead) {
        this.assignment = assignment;
        this.limit = limit;
        this.throttle = throttle;
        this.onRead = onRead;
    }

    /**
     * The state for a worker that copies one split of a table. It has no limit on rejects, since only the run knows all
     * of them.
     */
    public static TableState ofOneSplit(Assignment assignment, Throttle throttle) {
        return new TableState(assignment, RowLimit.ANY, throttle, batch -> {});
    }

    public Assignment assignment() {
        return assignment;
    }

    public RowLimit limit() {
        return limit;
    }

    Phase phase() {
        return phase;
    }

    void enter(Phase next) {
        phase = next;
    }

    /** Whether the table is in this phase, and has not failed. */
    boolean isHealthyIn(Phase wanted) {
        return phase == wanted && failure == null;
    }

    /** Forgets an attempt that was interrupted. */
    synchronized void reset() {
        phase = Phase.WAITING;
        failure = null;
        counts = RowCounts.NONE;
        passedLimit = false;
        firstRejects = List.of();
    }

    /** Starts a load, given the counts of the splits that are staged already and the number of splits still to copy. */
    synchronized void begin(RowCounts staged, int splits) {
        counts = staged;
        rowsRead.set(staged.read());
        rowsRejected.set(staged.rejected());
        splitsLeft = splits;
        phase = splits == 0 ? Phase.STAGED : Phase.WAITING;
    }

    SplitReader pace(SplitReader reader) {
        return throttle.pace(reader, () -> failure != null);
    }

    void countRead(RowBatch batch) {
        rowsRead.addAndGet(batch.read());
        onRead.accept(batch);
    }

    /** Counts one more reject, and returns how many the table had before it. */
    public long countReject() {
        return rowsRejected.getAndIncrement();
    }

    /**
     * Adds the rows that a worker has read and rejected since its last report, and enforces the table's limit on
     * rejects.
     */
    public void countElsewhere(long read, long rejected) {
        enter(Phase.COPYING);
        rowsRead.addAndGet(read);
        if (limit.gatheredEnough(rowsRejected.addAndGet(rejected))) {
            passLimit();
        }
    }

    public synchronized void splitEnded(RowCounts split, boolean whole) {
        counts = counts.plus(split);
        if (whole && --splitsLeft == 0) {
            phase = Phase.STAGED;
        }
    }

    /** The counts of the splits that have ended. */
    RowCounts counts() {
        return counts;
    }

    /** The counts of the splits that have ended or, if none has, of the rows that have been read so far. */
    public RowCounts countsSoFar() {
        return counts.equals(RowCounts.NONE)
                ? RowCounts.of(Math.max(rowsRead.get(), rowsRejected.get()), rowsRejected.get(), 0, 0)
                : counts;
    }

    /** Replaces the counts, since the table's own constraints can reject rows during the commit. */
    synchronized void recount(RowCounts all) {
        counts = all;
    }

    /**
     * Marks the table as published. This clears any failure, since a stop that came during the commit came too late.
     */
    synchronized void done(RowCounts published) {
        counts = published;
        failure = null;
        phase = Phase.DONE;
    }

    /** Fails the table for having too many rejects. */
    public synchronized void passLimit() {
        if (failure == null) {
            fail(limitPassed(rowsRejected.get(), List.of()));
            passedLimit = true;
        }
    }

    /**
     * Stores the first few rejects, once all splits have ended. If the table had too many, its failure now names them.
     */
    synchronized void setFirstRejects(List<RejectSummary> first) {
        firstRejects = first;
        if (passedLimit && failure != null) {
            failure = limitPassed(counts.rejected(), first);
        }
    }

    private LandfallException limitPassed(long rejected, List<RejectSummary> first) {
        return RejectSummary.limitPassed(rejected, limit, "nothing was published", first);
    }

    /**
     * Fails the table, unless it is published. The first failure is kept, since those of its other splits follow from
     * it.
     */
    public synchronized void fail(Throwable cause) {
        if (failure == null && phase != Phase.DONE) {
            failure = LandfallException.from(cause);
        }
    }

    /** Replaces any earlier failure. */
    synchronized void replaceFailure(LandfallException cause) {
        failure = cause;
    }

    public @Nullable LandfallException failure() {
        return failure;
    }

    boolean isInterrupted() {
        LandfallException error = failure;
        return error != null && error.kind() == LandfallException.Kind.TRANSIENT;
    }

    TableProgress progress(long estimatedRows) {
        return new TableProgress(
                assignment.target(), failure == null ? phase : Phase.FAILED, rowsRead.get(), estimatedRows);
    }

    /** Completes the report of the table's plan with the outcome. */
    synchronized TableReport report(TableReport planned) {
        if (phase == Phase.DONE) {
            return planned.with(counts, planned.ddl(), failure).withFirstRejects(firstRejects);
        }
        return planned.with(
                        counts.unpublished(),
                        List.of(),
                        failure != null ? failure : LandfallException.failed("The run was stopped."))
                .withFirstRejects(firstRejects);
    }
}
