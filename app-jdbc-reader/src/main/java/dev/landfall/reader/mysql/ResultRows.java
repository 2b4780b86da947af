package dev.landfall.reader.mysql;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a streamed result, each as the packet that the server sent. Both drivers keep that to themselves, but their
 * getters make an array of each value, which a copy has no use for.
 */
interface ResultRows {
    /** The next row; or null after the last. It is valid until the next call. */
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
