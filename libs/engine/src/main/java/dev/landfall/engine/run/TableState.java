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

/** How far one table has come, with its counts and its failure. Thread-safe, since its splits are copied side by side. */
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

    /** A table of which this process copies one split. Only its run knows all of its rejects, so there is no limit here. */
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

    /** Whether it is in this phase, and has not failed. */
    boolean isSound(Phase wanted) {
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

    /** Starts from the counts of the splits that are staged already, with so many still to copy. */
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

    /** Counts what a worker has read and rejected since it last told, and holds the table to its limit. */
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

    /** Those of the splits that have ended. */
    RowCounts counts() {
        return counts;
    }

    /** Likewise, or before any has, those of the rows on their way. */
    public RowCounts countsSoFar() {
        return counts.equals(RowCounts.NONE)
                ? RowCounts.of(Math.max(rowsRead.get(), rowsRejected.get()), rowsRejected.get(), 0, 0)
                : counts;
    }

    /** The table's own constraints can reject rows while it is published. */
    synchronized void recount(RowCounts all) {
        counts = all;
    }

    /** Its rows are in, so a stop that came meanwhile came too late. */
    synchronized void done(RowCounts published) {
        counts = published;
        failure = null;
        phase = Phase.DONE;
    }

    /** Gives the table up for having too many rejects. */
    public synchronized void passLimit() {
        if (failure == null) {
            fail(limitPassed(rowsRejected.get(), List.of()));
            passedLimit = true;
        }
    }

    /** Takes the first of its rejects, once all of its splits have ended. If it had too many, its failure then names them. */
    synchronized void explain(List<RejectSummary> first) {
        firstRejects = first;
        if (passedLimit && failure != null) {
            failure = limitPassed(counts.rejected(), first);
        }
    }

    private LandfallException limitPassed(long rejected, List<RejectSummary> first) {
        return RejectSummary.limitPassed(rejected, limit, "nothing was published", first);
    }

    /** Gives the table up, unless it is done. Its first failure is the one kept: those of its other splits follow from it. */
    public synchronized void fail(Throwable cause) {
        if (failure == null && phase != Phase.DONE) {
            failure = LandfallException.from(cause);
        }
    }

    /** Makes this its failure, whatever came before. */
    synchronized void overrule(LandfallException cause) {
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

    /** What was planned, with what came of it. */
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
