package dev.landfall.reader.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresPooler;
import dev.landfall.reader.table.SessionReader;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Lets a source's reads get by with however few connections a pooler has to the server. Thread-safe. */
final class PooledReads {
    private static final int PROBE_MILLIS = 3000;

    private final Database database;
    private final Set<Session> reading = ConcurrentHashMap.newKeySet();
    private @Nullable Boolean twoAtOnce;

    PooledReads(Database database) {
        this.database = database;
    }

    /** Whether one transaction can read while another stays open. The first answer stands. */
    synchronized boolean allowTwoAtOnce() {
        if (twoAtOnce == null) {
            twoAtOnce = database.pooler().isEmpty() || secondTransactionStarts();
        }
        return twoAtOnce;
    }

    private boolean secondTransactionStarts() {
        try (Session first = database.session();
                Session second = database.session()) {
            first.begin();
            first.execute("select 1");
            // Returning a connection to Landfall's own pool restores its time-out.
            second.connection().setNetworkTimeout(Runnable::run, PROBE_MILLIS);
            try {
                second.execute("select 1");
                return true;
            } catch (LandfallException e) {
                second.discard();
                if (PostgresPooler.isWaitTimeout(e)
                        || (e.getCause() instanceof SQLException error
                                && error.getCause() instanceof SocketTimeoutException)) {
                    return false;
                }
                throw e;
            }
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    /**
     * Starts a read. If the pooler ends its wait while another of these reads has a connection, it queues again.
     *
     * @param sessions any of Landfall's pools on this source
     * @param first sends the transaction's first round trip, which is the one that waits
     */
    SplitReader open(Database sessions, TableSchema model, Consumer<Session> first, SessionReader.Query query) {
        while (true) {
            try {
                return SessionReader.open(sessions, model, session -> {
                    first.accept(session);
                    reading.removeIf(Session::isClosed);
                    reading.add(session);
                    return query.start(session);
                });
            } catch (LandfallException e) {
                if (!PostgresPooler.isWaitTimeout(e) || reading.stream().allMatch(Session::isClosed)) {
                    throw e;
                }
            }
        }
    }
}
