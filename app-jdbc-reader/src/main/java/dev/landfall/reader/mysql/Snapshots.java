package dev.landfall.reader.mysql;

import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps the snapshot that the splits of a source's tables share, from its first use until it is released. Thread-safe. */
final class Snapshots {
    private static final Duration TRIAL = Duration.ofMillis(250);

    /** Longer than the trial, since the splits are planned by then and would have to take turns in one session. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** Of a login's limited sessions, these stay free for the catalog and for tables that are read in one piece. */
    private static final int SPARE_SESSIONS = 2;

    private final Database database;
    private final int channels;
    private @Nullable Boolean parallel;
    private @Nullable Snapshot current;

    Snapshots(Database database, int channels) {
        this.database = database;
        this.channels = channels;
    }

    /** Whether splits can be expected to get a session for each channel. The first answer stands until the release. */
    synchronized boolean allowParallelReads() {
        if (parallel == null) {
            parallel = current != null ? current.sessions() > 1 : channels == 1 || (sessions() > 1 && trialSucceeds());
        }
        return parallel;
    }

    private boolean trialSucceeds() {
        try (Snapshot trial = Snapshot.take(database, 2, TRIAL)) {
            return trial.sessions() > 1;
        }
    }

    /** Takes a new one if there is none, or if reads that were broken off have taken all of its sessions. */
    synchronized Snapshot current() {
        if (current == null || current.sessions() == 0) {
            current = Snapshot.take(database, sessions(), TIMEOUT);
        }
        return current;
    }

    private int sessions() {
        try (Session session = database.session()) {
            long limit = session.number("select @@max_user_connections");
            return limit <= 0 ? channels : (int) Math.max(1, Math.min(channels, limit - SPARE_SESSIONS));
        }
    }

    synchronized void release() {
        if (current != null) {
            current.close();
        }
        current = null;
        parallel = null;
    }
}
