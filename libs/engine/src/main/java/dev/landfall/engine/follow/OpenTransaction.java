package dev.landfall.engine.follow;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tracks what a collector has been sent since its last commit, and tells when that transaction has been open too long.
 * The collector then commits without a checkpoint, so after a crash the same rows are sent again. That is allowed only
 * for rows which do no harm the second time. Not thread-safe.
 */
public final class OpenTransaction {
    static final Duration LONGEST = Duration.ofMinutes(5);

    private final LongSupplier nanoTime;
    private @Nullable Long begunAt;
    private boolean repeatable = true;

    public OpenTransaction(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    public void add(ChangeBatch changeBatch) {
        begunAt = requireNonNullElse(begunAt, nanoTime.getAsLong());
        repeatable &= isRepeatable(changeBatch);
    }

    /** Whether to commit now, rather than wait for a checkpoint. */
    public boolean isOverdue() {
        return repeatable && begunAt != null && nanoTime.getAsLong() - begunAt > LONGEST.toNanos();
    }

    public void end() {
        begunAt = null;
        repeatable = true;
    }

    /**
     * An unfinished sequence of pieces is discarded when the next one starts, and a poll's rows replace those with the
     * same keys.
     */
    private static boolean isRepeatable(ChangeBatch changeBatch) {
        BatchHeader header = changeBatch.header();
        return header.captured() == null
                && switch (changeBatch.piece()) {
                    case FIRST, MIDDLE -> true;
                    case WHOLE ->
                        header.cursor() != null && !header.schema().key().isEmpty();
                    case LAST, EDIT -> false;
                };
    }
}
