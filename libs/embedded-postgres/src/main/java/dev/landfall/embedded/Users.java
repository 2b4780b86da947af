package dev.landfall.embedded;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Counts who is using a warehouse, with file locks, which the system drops when a process dies. Each process holds a
 * shared lock on one byte of the lock file. Another byte is the gate, through which one process at a time arrives or
 * leaves. File locks belong to a whole process, so users within this one are counted here.
 */
final class Users {
    interface Arrival<T> {
        T run() throws IOException;
    }

    private static final int GATE = 0;
    private static final int PRESENCE = 1;
    private static final Map<Path, Users> BY_HOME = new HashMap<>();

    private final FileChannel file;
    private final FileLock presence;
    private int count;

    private Users(FileChannel file, FileLock presence) {
        this.file = file;
        this.presence = presence;
    }

    /** Runs {@code arrival} inside the gate. If it succeeds, the caller is a user until it calls {@link #leave}. */
    static synchronized <T> T arrive(Path home, Arrival<T> arrival) throws IOException {
        Users known = BY_HOME.get(home);
        FileChannel file = known != null ? known.file : openLockFile(home);
        try (FileLock gate = file.lock(GATE, 1, false)) {
            T result = arrival.run();
            Users users = known != null ? known : new Users(gate.channel(), file.lock(PRESENCE, 1, true));
            users.count++;
            BY_HOME.put(home, users);
            return result;
        } finally {
            if (!BY_HOME.containsKey(home)) {
                file.close();
            }
        }
    }

    /** Closes {@code ifLast}, inside the gate, if no user is left in any process. */
    static synchronized void leave(Path home, Closeable ifLast) throws IOException {
        Users users = BY_HOME.get(home);
        if (users == null || --users.count > 0) {
            return;
        }
        BY_HOME.remove(home);
        try (FileChannel file = users.file) {
            file.lock(GATE, 1, false);
            users.presence.release();
            try (FileLock alone = file.tryLock(PRESENCE, 1, false)) {
                if (alone != null) {
                    ifLast.close();
                }
            }
        }
    }

    private static FileChannel openLockFile(Path home) throws IOException {
        return FileChannel.open(
                home.resolve("warehouse.lock"),
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
}
