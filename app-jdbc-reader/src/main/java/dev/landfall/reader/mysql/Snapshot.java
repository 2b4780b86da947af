package dev.landfall.reader.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.table.SessionReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * A set of sessions that all see the same commits. Each read borrows one of them. A session cannot join later, because
 * MySQL cannot export a snapshot. Between reads the sessions hold no lock on any table. Thread-safe.
 */
final class Snapshot implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(5);

    /** With a distant or slow server, a single try can use up all the time that is allowed. */
    private static final int LEAST_TRIES = 3;

    private final Deque<Session> idle;
    private int alive;
    private boolean closed;

    private Snapshot(List<Session> sessions) {
        this.idle = new ArrayDeque<>(sessions);
        this.alive = sessions.size();
    }

    static Snapshot inOneSession(Database database) {
        return take(database, 1, Duration.ZERO);
    }

    /** Takes it in that many sessions, or in one if the server does not pause between commits within the given time. */
    static Snapshot take(Database database, int wanted, Duration timeout) {
        List<Session> sessions = new ArrayList<>();
        try {
            while (sessions.size() < wanted) {
                sessions.add(database.session());
            }
            if (wanted == 1 || !startTogether(sessions, timeout)) {
                while (sessions.size() > 1) {
                    sessions.remove(1).close();
                }
                CommitWatch.startSnapshot(sessions.get(0));
            }
            sessions.forEach(session -> session.execute("savepoint unlocked"));
            return new Snapshot(sessions);
        } catch (RuntimeException e) {
            sessions.forEach(Session::discard);
            throw e;
        }
    }

    private static boolean startTogether(List<Session> sessions, Duration timeout) {
        CommitWatch watch = new CommitWatch(sessions.get(0));
        long deadline = System.nanoTime() + timeout.toNanos();
        for (int tries = 0; watch.hasEvidence() && (tries < LEAST_TRIES || deadline - System.nanoTime() > 0); tries++) {
            if (watch.start(sessions)) {
                return true;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        return false;
    }

    /** How many sessions it still has. A read that is broken off takes its session with it. */
    synchronized int sessions() {
        return alive;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /** Waits for a free session, and starts the query in it. */
    SplitReader read(TableSchema model, SessionReader.Query query) {
        return SessionReader.lent(borrow(), model, query, this::giveBack);
    }

    private synchronized Session borrow() {
        try {
            while (idle.isEmpty() && alive > 0 && !closed) {
                wait();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw LandfallException.failed("The read was stopped.");
        }
        if (idle.isEmpty()) {
            throw LandfallException.retryable("The snapshot that the splits share is lost.");
        }
        return idle.remove();
    }

    /** An ALTER TABLE that waited for the table's lock would hold up the source's own writes, so the lock is given up. */
    private void giveBack(Session session) {
        try {
            if (!session.isClosed()) {
                session.execute("rollback to unlocked");
            }
        } catch (LandfallException e) {
            // The read is complete. The next one does without this session, or finds the snapshot lost.
            session.discard();
        }
        synchronized (this) {
            if (closed || session.isClosed()) {
                session.close();
                alive--;
            } else {
                idle.add(session);
            }
            notifyAll();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        alive -= idle.size();
        idle.forEach(Session::close);
        idle.clear();
        notifyAll();
    }
}
