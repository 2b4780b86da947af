package dev.landfall.connector.convert;

import dev.landfall.connector.packed.PackedWriter;
import dev.landfall.connector.packed.UnfitValueException;

/** What happens to the values of one column. Either step throws {@link UnfitValueException} for a value that would lose something. */
sealed interface Conversion {
    Check UNTOUCHED = (data, at, length) -> {};

    /** The packed bytes stay as they are. */
    @FunctionalInterface
    non-sealed interface Check extends Conversion {
        void check(byte[] data, int at, int length);
    }

    /** The value is packed anew. */
    @FunctionalInterface
    non-sealed interface Rewrite extends Conversion {
        void put(byte[] data, int at, int length, PackedWriter out);
    }

    /** Puts a value that is not NULL in its new type. */
    default void apply(byte[] data, int at, int length, PackedWriter out) {
        if (this instanceof Rewrite rewrite) {
            rewrite.put(data, at, length, out);
        } else {
            ((Check) this).check(data, at, length);
            out.putBytes(data, at, length);
        }
    }

    /** Gives a lambda its type. */
    static Rewrite rewrite(Rewrite rewrite) {
        return rewrite;
    }
}
