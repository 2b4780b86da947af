package dev.landfall.engine.plan;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Keeps many rows from being replaced by none. A source that was emptied by mistake is likelier than one that is meant to be empty. */
public final class EmptyReplacement {
    /** A table with fewer rows, such as a queue, may well be empty now and then. */
    public static final long LEAST_ROWS = 1000;

    private EmptyReplacement() {}

    /**
     * Why a table or a file may not be replaced, if it may not.
     *
     * @param before counts the rows that would go, at least as far as {@link #LEAST_ROWS}; it is asked only if none would be left
     */
    public static Optional<LandfallException> refusal(Options options, Object target, long after, LongSupplier before) {
        if (after > 0 || options.isOn(WriteOptions.ALLOW_EMPTY) || before.getAsLong() < LEAST_ROWS) {
            return Optional.empty();
        }
        return Optional.of(LandfallException.failed(
                "%s would have nothing in place of 1,000 rows or more, so it was left as it is. Check the source, or give %s."
                        .formatted(target, WriteOptions.ALLOW_EMPTY)));
    }

    /** Throws the {@link #refusal}. */
    public static void check(Options options, Object target, long after, LongSupplier before) {
        refusal(options, target, after, before).ifPresent(failure -> {
            throw failure;
        });
    }
}
