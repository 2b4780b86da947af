package dev.landfall.ledger.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;

/** One of the server's named locks, which it releases when the session ends. */
final class NamedLock {
    private static final int WAIT_SECONDS = 30;

    private final Session session;
    private final String name;

    /** Names are shared by the whole server and have at most 64 characters, so the database goes in as a digest. */
    NamedLock(Session session, String purpose) {
        this.session = session;
        this.name = "landfall "
                + Digest.of(session.texts("select database()").get(0)).substring(0, 24) + " " + purpose;
    }

    void take() {
        if (!session.test("select get_lock(?, ?)", name, WAIT_SECONDS)) {
            throw LandfallException.retryable("Another session of the target holds the lock '" + name + "'.");
        }
    }

    boolean isTaken() {
        return session.test("select is_used_lock(?) is not null", name);
    }

    /** Runs work under the lock, and rolls the work back if it fails. */
    void around(Runnable work) {
        take();
        try {
            work.run();
        } catch (RuntimeException e) {
            try {
                session.execute("rollback");
                release();
            } catch (LandfallException lost) {
                session.discard();
            }
            throw e;
        }
        release();
    }

    /**
     * Like {@link #around}, but if this process freezes meanwhile, the server ends its session so that others do not
     * wait.
     */
    void aroundWithIdleTimeout(Runnable work) {
        around(() -> {
            session.execute("set wait_timeout = 20");
            work.run();
        });
    }

    /** Leaves the session committing each statement, with any limit that the work put on its waits lifted. */
    private void release() {
        session.begin();
        session.commit();
        session.execute("set wait_timeout = " + MySqlDialect.IDLE_SECONDS + ", lock_wait_timeout = "
                + MySqlDialect.LOCK_WAIT_SECONDS);
        session.execute("do release_lock(?)", name);
    }
}
