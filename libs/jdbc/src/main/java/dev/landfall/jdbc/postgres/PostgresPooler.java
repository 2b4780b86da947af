package dev.landfall.jdbc.postgres;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.Endpoint;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.connection.TransactionPooler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.postgresql.PGConnection;
import org.postgresql.util.ServerErrorMessage;

/** PgBouncer in transaction mode, or another pooler like it. */
public record PostgresPooler(List<String> afterBegin, List<String> beforeStatement) implements TransactionPooler {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;

    /**
     * A transaction can choose its isolation and its snapshot only before its first query, so it gets SET LOCAL. Outside
     * BEGIN that would make the server log a warning, which {@code set_config} does not.
     */
    static PostgresPooler setting(Map<String, String> settings) {
        return new PostgresPooler(
                Stream.concat(
                                Stream.of("set local transaction isolation level read committed"),
                                settings.entrySet().stream()
                                        .map(setting -> "set local " + setting.getKey() + " = "
                                                + SQL.literal(setting.getValue())))
                        .toList(),
                List.of(settings.entrySet().stream()
                        .map(setting -> "set_config('%s', %s, true)"
                                .formatted(setting.getKey(), SQL.literal(setting.getValue())))
                        .collect(joining(", ", "select ", ""))));
    }

    /** Why a target, or a source that is captured, cannot be behind a pooler. */
    public static String refusal(Endpoint.Role role) {
        return "The %s is behind a pooler in transaction mode, such as PgBouncer, which shares each session with other clients. %s"
                .formatted(
                        role,
                        role == Endpoint.Role.SOURCE
                                ? "Change capture needs sessions of its own, and a replication connection."
                                : "Landfall needs sessions of its own there, to hold its locks.");
    }

    public static String remedy(Endpoint.Role role) {
        return "Give the host and port of PostgreSQL itself"
                + (role == Endpoint.Role.SOURCE ? "." : ", or of a pool with pool_mode = session.");
    }

    /** Whether a session goes through a pooler, in whichever mode. */
    public static boolean serves(Session session) {
        try {
            return PoolerProbe.isPooled(session.connection(), (int) session.number("select pg_backend_pid()"));
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }

    /** Whether the pooler has given up waiting for a session to become free. */
    public static boolean isWaitTimeout(Throwable failure) {
        ServerErrorMessage error = PostgresDialect.serverMessage(failure);
        return error != null && "query_wait_timeout".equals(error.getMessage());
    }

    /**
     * A named statement would stay in the server's session. And the query by which Landfall's own pool tests an idle
     * connection would wait in the pooler's queue, where it would be taken for an outage.
     */
    @Override
    public Connection adopt(Connection connection) throws SQLException {
        connection.unwrap(PGConnection.class).setPrepareThreshold(0);
        return (Connection) Proxy.newProxyInstance(
                PostgresPooler.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("isValid")
                                ? !connection.isClosed()
                                : method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
