package dev.landfall.reader.mysql;

import dev.landfall.jdbc.connection.Database;
import org.jspecify.annotations.Nullable;

/**
 * A pool of a source's sessions that all have the same settings.
 *
 * @param snapshots null if each split may be read as of its own moment
 */
record Sessions(
        Database database, SessionZone zone, @Nullable Snapshots snapshots) implements AutoCloseable {
    void release() {
        if (snapshots != null) {
            snapshots.release();
        }
    }

    @Override
    public void close() {
        // This comes first, since it breaks off the taking of a snapshot.
        database.close();
        release();
    }
}
