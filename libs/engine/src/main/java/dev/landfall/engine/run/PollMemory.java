package dev.landfall.engine.run;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowChecksum;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.plan.TablePlan;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what the last poll of a table has loaded. Polls overlap, so an idle table gives the same few rows again and
 * again. Recognising those rows spares the target a load at each poll.
 */
final class PollMemory {
    private volatile RowChecksum copying = RowChecksum.strong();
    private @Nullable Long landed;
    private String shape = "";
    private @Nullable String failure;
    private final DelayedRows delayed = new DelayedRows();

    DelayedRows delayed() {
        return delayed;
    }

    /** Whether loading this plan would change nothing. */
    boolean isUnchanged(TablePlan plan) {
        copying = RowChecksum.strong();
        if (!isSmall(plan)
                || !plan.table().ddl().isEmpty()
                || !shape(plan).equals(shape)
                || plan.resumption().resumed() != null) {
            return false;
        }
        RowChecksum digest = RowChecksum.strong();
        plan.splits().splits().forEach(split -> plan.read().open(split).drain(digest::add));
        return (Objects.equals(landed, digest.value()) && !plan.reloadsEmptied())
                || (digest.isEmpty() && !(plan.write() instanceof Write.Replace));
    }

    /** A split that shares a stream with others can be read only once. */
    private static boolean isSmall(TablePlan plan) {
        SplitPlan splits = plan.splits();
        return !(plan.ownPosition() && plan.read().scope() == Scan.Scope.ADDED)
                && splits.isSmall()
                && (splits.resumable() || splits.splits().size() == 1);
    }

    private static String shape(TablePlan plan) {
        return List.of(plan.mapping().source(), plan.table().staged().columnNames(), plan.write())
                .toString();
    }

    void copied(TablePlan plan, RowBatch batch) {
        delayed.measure(batch);
        if (isSmall(plan)) {
            copying.add(batch);
        }
    }

    void published(TablePlan plan) {
        landed = isSmall(plan) && plan.resumption().resumed() == null ? copying.value() : null;
        shape = shape(plan);
        failure = null;
    }

    /** Remembers a failure, and returns whether it differs from the failure of the last poll. */
    boolean isNewFailure(LandfallException error) {
        boolean isNew = !error.getMessage().equals(failure);
        failure = error.getMessage();
        shape = "";
        return isNew;
    }
}
