package dev.landfall.reader.mysql;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a streamed result, each as the packet that the server sent. {@link ResultCursor} parses the packets
 * itself, because the drivers' getters allocate an array for each value. Neither driver exposes its packet, so each
 * implementation reads it from a protected field.
 */
interface ResultRows {
    /** Returns the next row, or null after the last. The array is valid until the next call. */
    byte @Nullable [] next() throws SQLException;

    /** A protected field of a driver that is part of this build. */
    static VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner.getName() + " is not of the version that Landfall was built with", e);
        }
    }
}
