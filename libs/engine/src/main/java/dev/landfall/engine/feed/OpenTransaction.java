package dev.landfall.engine.feed;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.engine.message.Arrival;
import dev.landfall.engine.message.Heading;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What an outlet has been sent since its last commit. A long read commits along the way, with no checkpoint, so after a
 * crash its rows come again. That is allowed only for rows that do no harm the second time. Not thread-safe.
 */
public final class OpenTransaction {
    static final Duration LONGEST = Duration.ofMinutes(5);

    private final LongSupplier nanoTime;
    private @Nullable Long begunAt;
    private boolean repeatable = true;

    public OpenTransaction(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    public void add(Arrival arrival) {
        begunAt = requireNonNullElse(begunAt, nanoTime.getAsLong());
        repeatable &= isRepeatable(arrival);
    }

    /** Whether to commit now, rather than wait for a checkpoint. */
    public boolean isOverdue() {
        return repeatable && begunAt != null && nanoTime.getAsLong() - begunAt > LONGEST.toNanos();
    }

    public void end() {
        begunAt = null;
        repeatable = true;
    }

    /** Pieces that lack their last are voided by the next start, and a poll's rows replace those of their keys. */
    private static boolean isRepeatable(Arrival arrival) {
        Heading heading = arrival.heading();
        return heading.captured() == null
                && switch (arrival.piece()) {
                    case FIRST, MIDDLE -> true;
                    case WHOLE ->
                        heading.cursor() != null && !heading.schema().key().isEmpty();
                    case LAST, EDIT -> false;
                };
    }
}
