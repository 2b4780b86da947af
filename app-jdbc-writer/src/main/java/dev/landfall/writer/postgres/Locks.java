package dev.landfall.writer.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.util.Retry;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.util.ServerErrorMessage;

/** Takes locks on a table that is in use, without making its readers queue behind the wait. */
final class Locks {
    /** Below the server's usual deadlock_timeout, so that in a deadlock with a reader it is Landfall that yields. */
    private static final Duration TRY = Duration.ofMillis(250);

    private Locks() {}

    /** Keeps other writers out. Readers go on, and autovacuum gives way to a wait of over a second. */
    static void againstWriters(Session session, TablePath table) {
        session.execute("lock table " + PostgresDialect.INSTANCE.quote(table) + " in exclusive mode");
    }

    /** Keeps everyone out of a table and its views, or fails for now. */
    static void forAlteration(Session session, TablePath table, Views views, Duration timeout) {
        if (!againstReaders(session, table, views, timeout)) {
            throw LandfallException.retryable(table + " must be altered, but a long transaction is reading it.");
        }
    }

    /** Keeps readers out too, if a moment comes in which there are none. */
    static boolean againstReaders(Session session, TablePath table, Views views, Duration timeout) {
        List<String> locks = new ArrayList<>(views.locks());
        locks.add("lock table " + PostgresDialect.INSTANCE.quote(table) + " in access exclusive mode");

        session.execute("savepoint locking");
        return Retry.every(TRY).within(timeout).until(() -> {
            try {
                session.execute("set local lock_timeout = " + TRY.toMillis() + ";" + String.join(";", locks)
                        + "; set local lock_timeout = '30s'; release locking");
                return true;
            } catch (LandfallException e) {
                ServerErrorMessage error = PostgresDialect.serverMessage(e);
                if (error == null || !String.valueOf(error.getSQLState()).matches("55P03|40P01")) {
                    throw e;
                }
                session.execute("rollback to locking");
                return false;
            }
        });
    }
}
