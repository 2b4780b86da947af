package dev.landfall.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.connector.Endpoint;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.ServerAddress;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.core.PGStream;
import org.postgresql.core.ProtocolVersion;
import org.postgresql.core.v3.ConnectionFactoryImpl;
import org.postgresql.jdbc.SslMode;
import org.postgresql.util.HostSpec;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * The settings that a server gives a client which asks for none, as psql does.
 *
 * <p>pgjdbc always names a zone and a date style as it logs in, and the session then has no trace of the server's own. So
 * this logs in once more with a start-up message of its own, through the driver's private steps for TLS and passwords.
 */
public record ClientDefaults(String timeZone, String dateStyle) {
    private static final int PROTOCOL_3_0 = 3 << 16;
    private static final int SEND_BUFFER_BYTES = 8192;

    public static ClientDefaults of(Database database, Endpoint endpoint) {
        PostgresDialect dialect = PostgresDialect.INSTANCE;
        ServerAddress address = database.address();
        Properties given = dialect.properties(address);
        PGProperty.USER.set(given, address.user());
        PGProperty.PASSWORD.set(given, dialect.password(endpoint));
        Properties login = requireNonNull(Driver.parseURL(dialect.jdbcUrl(address), given));
        try {
            SslMode mode = SslMode.of(login);
            try {
                return ask(login, mode);
            } catch (SQLException e) {
                // As the driver does, for a server that lets this login in only without TLS.
                if (mode == SslMode.PREFER && "28000".equals(e.getSQLState())) {
                    return ask(login, SslMode.DISABLE);
                }
                throw e;
            }
        } catch (SQLException e) {
            throw database.failure(new SQLException(dialect.describeLogin(e, endpoint), e.getSQLState()));
        } catch (IOException e) {
            throw database.failure(new SQLException("The connection was lost during a login.", "08006", e));
        }
    }

    private static ClientDefaults ask(Properties login, SslMode mode) throws SQLException, IOException {
        String host = requireNonNull(PGProperty.PG_HOST.getOrDefault(login));
        String user = requireNonNull(PGProperty.USER.getOrDefault(login));
        int millis = 1000 * PGProperty.LOGIN_TIMEOUT.getInt(login);
        try (PGStream socket = new PGStream(
                SocketFactory.getDefault(),
                new HostSpec(host, PGProperty.PG_PORT.getInt(login)),
                millis,
                SEND_BUFFER_BYTES)) {
            try (PGStream stream = (PGStream) requireNonNull(driverStep("enableSSL", socket, mode, login, millis))) {
                stream.setNetworkTimeout(millis);
                stream.setProtocolVersion(ProtocolVersion.v3_0);
                byte[] parameters = String.join(
                                "\0",
                                "user",
                                user,
                                "database",
                                PGProperty.PG_DBNAME.getOrDefault(login),
                                "application_name",
                                "landfall",
                                "client_encoding",
                                "UTF8",
                                "\0")
                        .getBytes(UTF_8);
                stream.sendInteger4(2 * Integer.BYTES + parameters.length);
                stream.sendInteger4(PROTOCOL_3_0);
                stream.send(parameters);
                stream.flush();
                driverStep("doAuthentication", stream, host, user, login);
                Map<String, String> reported = reportedSettings(stream);
                stream.sendChar('X');
                stream.sendInteger4(Integer.BYTES);
                stream.flush();
                return new ClientDefaults(
                        reported.getOrDefault("TimeZone", "UTC"), reported.getOrDefault("DateStyle", "ISO, MDY"));
            }
        }
    }

    /** Reads the messages that follow a login, until the server is ready for a query. */
    private static Map<String, String> reportedSettings(PGStream stream) throws IOException, SQLException {
        Map<String, String> settings = new HashMap<>();
        int type;
        do {
            type = stream.receiveChar();
            int length = stream.receiveInteger4() - Integer.BYTES;
            switch (type) {
                case 'S' -> settings.put(stream.receiveString(), stream.receiveString());
                case 'E' -> throw new PSQLException(new ServerErrorMessage(stream.receiveErrorString(length)), false);
                default -> stream.skip(length);
            }
        } while (type != 'Z');
        return settings;
    }

    private static @Nullable Object driverStep(String name, Object... arguments) throws SQLException, IOException {
        Method step = Stream.of(ConnectionFactoryImpl.class.getDeclaredMethods())
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == arguments.length)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("This version of pgjdbc has no method " + name));
        step.setAccessible(true);
        try {
            return step.invoke(null, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof SQLException refusal) {
                throw refusal;
            }
            throw new IOException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
