package dev.landfall.engine.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.source.Scan;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One of the tables that make up a merged table, with its scan.
 *
 * @param label names the database and the table. The column {@code _shard} holds it
 */
record Part(String label, Scan read) {
    /** Does some work on a shard, and puts the shard's label in front of any error. */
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
