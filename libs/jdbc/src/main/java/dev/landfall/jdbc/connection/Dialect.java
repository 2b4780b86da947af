package dev.landfall.jdbc.connection;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.error.Redaction;
import dev.landfall.connector.schema.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What differs between databases in connecting, quoting and failing. */
public interface Dialect {
    int defaultPort();

    /** The driver for a URL's scheme. */
    String driverClass(String scheme);

    String jdbcUrl(ServerAddress address);

    /**
     * The driver's properties, apart from the login.
     *
     * @throws LandfallException if the address has a parameter that users may not set
     */
    Properties properties(ServerAddress address);

    /** What the driver of a URL's scheme calls the settings of TLS. */
    TlsParameters tls(String scheme);

    /** The session's account, as a GRANT names it. */
    String account(Connection connection, ServerAddress address) throws SQLException;

    /** The statement that gives an account what the server has refused it, if the failure is such a refusal. */
    Optional<String> missingGrant(SQLException failure, ServerAddress address, String account);

    /** The environment variable from which this database's own client takes a password. */
    String passwordVariable();

    /** Makes a new session read and write values the same way, whatever the server's or the JVM's settings. */
    void prepare(Connection connection, Endpoint.Role role) throws SQLException;

    /**
     * Looks at the first connection, before anything is set in it. Behind a pooler, no connection is {@link #prepare}d.
     *
     * @param driver makes further connections, in which nothing is set either
     * @throws LandfallException if there is a pooler, and the work needs sessions of its own
     */
    default Optional<TransactionPooler> pooler(Connection first, DataSource driver, Endpoint.Role role)
            throws SQLException {
        return Optional.empty();
    }

    String quote(String identifier);

    /** A string constant that stays text in a session set up by {@link #prepare}. */
    String literal(String text);

    LandfallException.Kind classify(SQLException failure);

    /** The server's or driver's message in one line, with no row's values where the server sets them apart. */
    String describe(SQLException failure);

    /** A server, or a proxy before it, may quote the password. One that is also the user's name would be given away by a gap. */
    default String describeLogin(SQLException failure, Endpoint endpoint) {
        String password = password(endpoint);
        return password == null || endpoint.url().contains(password)
                ? describe(failure)
                : Redaction.of(describe(failure), password);
    }

    default @Nullable String password(Endpoint endpoint) {
        return endpoint.password() != null ? endpoint.password() : System.getenv(passwordVariable());
    }

    /** The fetch size at which the driver holds only about so many rows of a result. */
    default int fetchSize(ServerAddress address, int rows) {
        return rows;
    }

    default String quote(TablePath path) {
        return path.schema().isEmpty() ? quote(path.name()) : quote(path.schema()) + "." + quote(path.name());
    }

    default String quoteAll(List<String> identifiers) {
        return identifiers.stream().map(this::quote).collect(joining(", "));
    }

    /** The first line of a message, ending in a full stop. */
    static String sentence(String message) {
        String line = message.strip().lines().findFirst().orElse("").strip();
        return line.endsWith(".") || line.endsWith("?") ? line : line + ".";
    }
}
