package dev.landfall.jdbc.connection;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import java.io.PrintWriter;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Makes the pool's connections, and explains a first attempt that fails. */
final class Login implements DataSource {
    private final DriverDataSource driver;
    private final Endpoint endpoint;
    private final ServerAddress address;
    private final Dialect dialect;
    private final boolean hasPassword;
    private final AtomicReference<@Nullable Connection> first = new AtomicReference<>();
    private volatile @Nullable TransactionPooler pooler;

    Login(Endpoint endpoint, ServerAddress address, Dialect dialect) {
        this.driver = new DriverDataSource(
                dialect.jdbcUrl(address),
                dialect.driverClass(address.scheme()),
                dialect.properties(address),
                address.user(),
                dialect.password(endpoint));
        this.endpoint = endpoint;
        this.address = address;
        this.dialect = dialect;
        this.hasPassword = dialect.password(endpoint) != null;
    }

    /**
     * Connects once outside the pool, which would keep trying. The pool then starts with that connection.
     *
     * @return the account
     */
    String tryNow() {
        try {
            Connection connection = driver.getConnection();
            first.set(connection);
            pooler = dialect.pooler(connection, driver, endpoint.role()).orElse(null);
            first.set(prepare(connection));
            return dialect.account(connection, address);
        } catch (SQLException e) {
            closeUnused();
            throw explain(e);
        } catch (LandfallException e) {
            closeUnused();
            throw e;
        } catch (NullPointerException e) {
            if (!address.parameters().containsKey(dialect.tls(address.scheme()).identity())) {
                throw e;
            }
            // MariaDB's driver fails in this way when a store's certificates are encrypted.
            throw explain(
                    new SQLException(
                            "The key store needs a password. Make one with: openssl pkcs12 -export -certpbe NONE -passout pass:"));
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection made = first.getAndSet(null);
        try {
            return made != null ? made : prepare(driver.getConnection());
        } catch (SQLException e) {
            // The pool keeps the error, and it comes back as that of whatever was waiting for a session.
            String said = dialect.describeLogin(e, endpoint);
            throw said.equals(dialect.describe(e)) ? e : new SQLException(said, e.getSQLState(), e.getErrorCode());
        }
    }

    /** The pool closes only the connections that it has asked for. */
    void closeUnused() {
        Connection unused = first.getAndSet(null);
        try {
            if (unused != null) {
                unused.close();
            }
        } catch (SQLException e) {
            // It is broken, so its server has let go of it.
        }
    }

    /** Known once {@link #tryNow} has returned. */
    Optional<TransactionPooler> pooler() {
        return Optional.ofNullable(pooler);
    }

    private Connection prepare(Connection connection) throws SQLException {
        try {
            if (pooler != null) {
                return pooler.adopt(connection);
            }
            dialect.prepare(connection, endpoint.role());
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    private LandfallException explain(SQLException error) {
        String where = "the %s at %s".formatted(endpoint.role(), address.hostAndPort());
        for (Throwable link = error; link != null; link = link.getCause()) {
            if (link instanceof UnknownHostException) {
                return unreachable(where, "the host name is unknown. Check its spelling.", error);
            } else if (link instanceof ConnectException) {
                return unreachable(
                        where, "the connection was refused. Check the port, and that the server runs.", error);
            } else if (link instanceof SocketTimeoutException
                    // pgjdbc's own limit on a whole login has no cause to go by.
                    || "Connection attempt timed out.".equals(link.getMessage())) {
                return unreachable(
                        where,
                        "no answer in time. Check the host, the port, any firewall, and that it speaks %s."
                                .formatted(address.scheme()),
                        error);
            }
        }
        Optional<String> tls = dialect.tls(address.scheme()).explain(error, address);
        if (tls.isPresent()) {
            return new LandfallException(
                    LandfallException.Kind.USAGE, "TLS with %s failed: %s".formatted(where, tls.get()), error);
        }
        if ("08P01".equals(error.getSQLState())
                && String.valueOf(error.getMessage()).contains("SSL")) {
            // pgjdbc begins by asking for TLS, and takes another server's greeting for a broken answer.
            return unreachable(
                    where,
                    "what answers does not speak %s. Check the port and the URL's scheme.".formatted(address.scheme()),
                    error);
        }
        LandfallException.Kind kind = dialect.classify(error);
        String said = dialect.describeLogin(error, endpoint);
        String remedy = dialect.missingGrant(error, address, dialect.quote(address.user()))
                .map(grant -> " Run there: " + grant)
                .orElse("");
        if (!hasPassword
                && (said.contains("password")
                        || String.valueOf(error.getSQLState()).startsWith("28"))) {
            kind = LandfallException.Kind.USAGE;
            remedy = " Give the password with --%1$s-password-file or --%1$s-password-env.".formatted(endpoint.role());
        }
        return new LandfallException(
                kind, "Cannot log in to %s as %s: %s%s".formatted(where, address.user(), said, remedy), error);
    }

    private static LandfallException unreachable(String where, String cause, SQLException error) {
        return new LandfallException(LandfallException.Kind.TRANSIENT, "Cannot reach " + where + ": " + cause, error);
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException("The login is the endpoint's");
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) {}

    /** Ignored: each dialect sets its driver's time-outs, and this one would be shared by the whole JVM. */
    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        return driver.getParentLogger();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        return driver.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
