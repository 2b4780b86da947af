package dev.landfall.jdbc.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.OptionalInt;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.postgresql.PGConnection;

/** Finds out whether a connection has a session on the server to itself. It only asks for process ids, and sets nothing. */
final class PoolerProbe {
    private static final int ROUNDS = 6;
    private static final int WAIT_SECONDS = 2;

    private PoolerProbe() {}

    /**
     * A pooler makes up the process id that it announces at the login, while a plain proxy passes the server's on. Behind
     * a pooler, two connections then take turns. If it pools by session, each keeps a process of its own. If it pools by
     * transaction, it reuses the last process, which both then see, or the next one, which makes either's change.
     */
    static boolean poolsByTransaction(Connection first, DataSource driver) throws SQLException {
        int own = processId(first);
        if (!isPooled(first, own)) {
            return false;
        }
        Connection second = driver.getConnection();
        FutureTask<Integer> asked = new FutureTask<>(() -> processId(second));
        try {
            Thread thread = new Thread(asked, "pooler probe");
            thread.setDaemon(true);
            thread.start();
            OptionalInt other = await(asked);
            if (other.isEmpty()) {
                // The pool is full. Only a connection that has kept its session can overtake one that is waiting.
                if (processId(first) != own) {
                    return true;
                }
                other = await(asked);
            }
            return other.isPresent() && (other.getAsInt() == own || eitherMoves(first, own, second, other.getAsInt()));
        } finally {
            if (asked.isDone()) {
                second.close();
            } else {
                second.abort(Runnable::run);
            }
        }
    }

    static boolean isPooled(Connection connection, int processId) throws SQLException {
        return processId != connection.unwrap(PGConnection.class).getBackendPID();
    }

    private static boolean eitherMoves(Connection first, int own, Connection second, int other) throws SQLException {
        for (int round = 0; round < ROUNDS; round++) {
            if (processId(second) != other || processId(first) != own || processId(first) != own) {
                return true;
            }
        }
        return false;
    }

    private static OptionalInt await(Future<Integer> answer) throws SQLException {
        try {
            return OptionalInt.of(answer.get(WAIT_SECONDS, TimeUnit.SECONDS));
        } catch (TimeoutException e) {
            return OptionalInt.empty();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("The login was interrupted", e);
        }
    }

    private static int processId(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
            row.next();
            return row.getInt(1);
        }
    }
}
