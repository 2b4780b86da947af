package dev.landfall.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.plan.TablePlan;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What the last poll of a table landed. Polls overlap, so an idle table gives the same few rows again and again; knowing
 * them spares the target a load each time.
 */
final class PollMemory {
    private final AtomicLong copying = new AtomicLong();
    private @Nullable Long landed;
    private String shape = "";
    private @Nullable String failure;

    /** Whether loading this plan would change nothing. */
    boolean isQuiet(TablePlan plan) {
        copying.set(0);
        if (!isSmall(plan)
                || !plan.table().ddl().isEmpty()
                || !shape(plan).equals(shape)
                || plan.resumption().resumed() != null) {
            return false;
        }
        long digest = 0;
        for (Split split : plan.splits().splits()) {
            try (SplitReader reader = plan.read().open(split)) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    digest += digest(batch);
                }
            }
        }
        return (Objects.equals(landed, digest) && !plan.refills())
                || (digest == 0 && !(plan.write() instanceof Write.Replace));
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
        if (isSmall(plan)) {
            copying.addAndGet(digest(batch));
        }
    }

    void published(TablePlan plan) {
        landed = isSmall(plan) && plan.resumption().resumed() == null ? copying.get() : null;
        shape = shape(plan);
        failure = null;
    }

    /** Tells whether the last poll did not fail in just this way. */
    boolean isNews(LandfallException error) {
        boolean news = !error.getMessage().equals(failure);
        failure = error.getMessage();
        shape = "";
        return news;
    }

    /** Adds up row by row, since a throttle cuts batches up. */
    private static long digest(RowBatch batch) {
        MessageDigest digest = Digest.sha256();
        long sum = 0;
        for (int row = 0; row < batch.size(); row++) {
            digest.update(batch.data(), batch.offset(row), batch.offset(row + 1) - batch.offset(row));
            sum += Packed.getLong(digest.digest(), 0);
        }
        for (Reject reject : batch.rejects()) {
            sum += Packed.getLong(digest.digest(reject.row().getBytes(UTF_8)), 0);
        }
        return sum;
    }
}
