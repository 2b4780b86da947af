package dev.landfall.engine.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.source.Scan;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One shard's rows of a merged table.
 *
 * @param label what its rows are marked with
 */
record Part(String label, Scan read) {
    /** Does some work on a shard, whose label then leads any error. */
    static <T> T naming(String label, Supplier<T> work) {
        try {
            return work.get();
        } catch (LandfallException e) {
            throw failure(label, e);
        }
    }

    static LandfallException failure(String label, LandfallException cause) {
        return new LandfallException(cause.kind(), "In the shard " + label + ": " + cause.getMessage(), cause);
    }

    <T> T call(Function<Scan, T> work) {
        return naming(label, () -> work.apply(read));
    }
}
