package dev.landfall.engine.run;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.target.Rolling;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.overlap.ScanOverlap;
import dev.landfall.engine.plan.TablePlan;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Leaves one table's new rows in their source from poll to poll, for a target that wants {@linkplain Rolling few and
 * large commits}. The position does not move meanwhile, so a later poll finds the same rows and more.
 */
final class DelayedRows {
    /** A guess at a value's size, until rows have been read. */
    private static final int VALUE_BYTES = 16;

    private final LongAdder rowsRead = new LongAdder();
    private final LongAdder bytesRead = new LongAdder();

    /** Nothing waits in the first poll or after a failure, so that the user soon sees whether the job works. */
    private volatile boolean mayWait;

    private volatile boolean stopping;

    /** When the oldest of the waiting rows was found, if any wait. */
    private volatile @Nullable Long since;

    private volatile long lookAgainAt;

    /**
     * Whether this poll can pass the table over. Finding the rows can mean parsing files or asking an API, so the looks
     * at rows that wait get further and further apart.
     */
    boolean restsThisPoll() {
        return since != null && mayWait && !stopping && System.nanoTime() - lookAgainAt < 0;
    }

    /** Decides whether the rows that a poll has found are left for a later one. */
    boolean delays(TablePlan plan, Rolling rolling) {
        long now = System.nanoTime();
        long first = requireNonNullElse(since, now);
        Duration waited = Duration.ofNanos(now - first);
        // Rows that are all that their source has for now may be gone by a later poll. So may a log's lines or an
        // API's records, which therefore wait only if the user has asked for it.
        boolean comeAgain = plan.write() instanceof Write.Append
                && (!plan.ownPosition() || (rolling.ageGiven() && plan.read().scope() == Scan.Scope.ADDED));
        if (!mayWait
                || stopping
                || !comeAgain
                || isOfWholeFiles(plan)
                || !plan.table().ddl().isEmpty()
                || plan.resumption().resumed() != null
                || waited.compareTo(rolling.age()) >= 0
                || estimatedBytes(plan) >= rolling.bytes()) {
            since = null;
            return false;
        }
        since = first;
        lookAgainAt = now
                + Collections.min(List.of(waited.dividedBy(2), rolling.age().minus(waited)))
                        .toNanos();
        return true;
    }

    /**
     * A file may be moved away while it waits, and its rows would be lost. Nor would waiting gain anything, since each
     * file's rows are kept apart so that they can be replaced.
     */
    private static boolean isOfWholeFiles(TablePlan plan) {
        List<String> origin = plan.read().schema().columns().stream()
                .filter(ControlColumns::isOrigin)
                .map(Column::name)
                .toList();
        return plan.ownPosition()
                && origin.contains(ControlColumns.SOURCE_FILE.name())
                && !origin.contains(ControlColumns.SOURCE_LINE.name());
    }

    private double estimatedBytes(TablePlan plan) {
        ScanOverlap overlap = plan.overlap();
        long rows = plan.splits().estimatedRows()
                - (overlap == null ? 0 : overlap.overlap().estimatedRows());
        return rows
                * (rowsRead.sum() == 0
                        ? VALUE_BYTES * plan.mapping().source().columns().size()
                        : bytesRead.doubleValue() / rowsRead.sum());
    }

    void measure(RowBatch batch) {
        rowsRead.add(batch.size());
        bytesRead.add(batch.byteSize());
    }

    /** Says that a poll has found no new row, so that none waits. */
    void foundNone() {
        since = null;
    }

    void pollEnded(boolean well) {
        mayWait = well;
    }

    /** Has the next poll load whatever it finds, and returns whether any rows wait. */
    boolean stop() {
        stopping = true;
        return since != null;
    }
}
