package dev.landfall.jdbc.generic;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.JdbcUrl;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Dialect;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Connects through a user's driver, and words its errors without the secrets that it may echo. Thread-safe. */
public final class DriverLogin {
    private static final Pattern ORACLE_USER = Pattern.compile("(?is)(jdbc:oracle:\\w+:)([^/@]+)(@.*)");

    private final Endpoint endpoint;
    private final Product product;
    private final Driver driver;
    private final String url;
    private final Properties properties;
    private final List<String> secrets;

    /** Does something with a connection. */
    @FunctionalInterface
    public interface Work<T> {
        T apply(Connection connection) throws SQLException;
    }

    public DriverLogin(Endpoint endpoint, List<Path> jars) {
        this.endpoint = endpoint;
        this.product = Product.of(endpoint.url());
        this.properties = product.properties(endpoint.url());
        JdbcUrl typed = JdbcUrl.parse(endpoint.driverUrl());
        // Oracle's URL takes a user only together with a password.
        Matcher oracle = ORACLE_USER.matcher(endpoint.driverUrl());
        this.url = oracle.matches() ? oracle.group(1) + oracle.group(3) : endpoint.driverUrl();
        String user = oracle.matches() ? oracle.group(2) : typed.namesUser() ? null : endpoint.user();
        if (user != null) {
            properties.setProperty("user", user);
        }
        String password = endpoint.password();
        if (password != null && typed.password() == null) {
            properties.setProperty("password", password);
        }
        this.secrets = Stream.concat(typed.secrets().stream(), Stream.ofNullable(password))
                .flatMap(secret -> Stream.of(secret, Endpoint.decode(secret)))
                // A driver may take what follows a separator in a password for a parameter, and quote it.
                .flatMap(secret -> Stream.concat(
                        Stream.of(secret), Stream.of(secret.split("[;&=]")).filter(part -> part.length() > 2)))
                .filter(secret -> !secret.isEmpty())
                .sorted(Comparator.comparing(String::length).reversed())
                .toList();
        try {
            this.driver = Drivers.find(jars, url);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    public Product product() {
        return product;
    }

    /** A connection in a transaction that nothing commits, if the database has transactions. */
    public Connection connect() {
        Connection connection = null;
        try {
            connection = driver.connect(url, (Properties) properties.clone());
            if (connection == null) {
                throw new SQLException("The driver does not take this URL");
            }
            prepare(connection);
            return connection;
        } catch (SQLException | RuntimeException e) {
            if (connection != null) {
                close(connection);
            }
            throw new LandfallException(
                    isTransient(e) ? LandfallException.Kind.TRANSIENT : LandfallException.Kind.USAGE,
                    "Cannot open %s: %s %s".formatted(endpoint.url(), said(e), product.loginAdvice()),
                    null);
        } catch (LinkageError e) {
            throw Drivers.unloadable(e);
        }
    }

    private void prepare(Connection connection) throws SQLException {
        product.prepare(connection);
        OptionalFeature.attempt(() -> connection.setAutoCommit(false));
    }

    /** Does some work on a connection of its own. */
    public <T> T call(Work<T> work) {
        Connection connection = connect();
        try {
            return work.apply(connection);
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            close(connection);
        }
    }

    /** Rolls back first, since some drivers commit on closing. */
    public static void close(Connection connection) {
        try (connection) {
            OptionalFeature.attempt(connection::rollback);
        } catch (SQLException e) {
            // The connection is broken, so its server rolls back. The error that broke it is the one to show.
        }
    }

    /** The driver's error is not kept as the cause, since a stack trace would show its whole message. */
    public LandfallException failure(SQLException error) {
        LandfallException.Kind kind = isTransient(error)
                ? LandfallException.Kind.TRANSIENT
                : String.valueOf(error.getSQLState()).matches("(28|42)...")
                        ? LandfallException.Kind.USAGE
                        : LandfallException.Kind.FAILED;
        return new LandfallException(kind, "The source says: " + said(error), null);
    }

    private boolean isTransient(Exception failure) {
        return failure instanceof SQLException error
                && (error instanceof SQLTransientException
                        || error instanceof SQLRecoverableException
                        || String.valueOf(error.getSQLState()).matches("08(?!004)...|40...")
                        || product.isTransient(error));
    }

    private String said(Exception error) {
        String message = String.valueOf(error.getMessage()).replace(url, endpoint.url());
        for (String secret : secrets) {
            message = message.replaceAll("(?iu)" + Pattern.quote(secret), "***");
        }
        return Dialect.sentence(message.replaceFirst("(?s); SQL statement:.*", ""));
    }
}
