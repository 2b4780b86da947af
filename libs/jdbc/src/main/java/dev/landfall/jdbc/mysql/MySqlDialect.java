package dev.landfall.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.TlsParameters;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** MySQL and MariaDB. The scheme chooses the driver, and either driver serves either server. */
public final class MySqlDialect implements Dialect {
    public static final MySqlDialect INSTANCE = new MySqlDialect(false);

    /** For sessions that use {@link LocalInfile}. */
    public static final MySqlDialect LOADING = new MySqlDialect(true);

    public static final int LOCK_WAIT_SECONDS = 30;

    /** The zone that the session had as it logged in: the server's, unless its {@code init_connect} sets another. */
    public static final String CLIENT_ZONE = "@landfall_client_zone";

    /** Takes a session out of UTC, into the zone that the server gives its other clients. */
    public static final String SERVER_TIME = "set time_zone = " + CLIENT_ZONE;

    public static final int IDLE_SECONDS = 2_147_483;
    private static final int UNKNOWN_VARIABLE = 1193;
    private static final int NOT_SUPPORTED = 1235;

    public static final List<String> SCHEMES = List.of("mysql", "mariadb");

    /** Values must not depend on the server's settings, and neither they nor a slow target may cut a copy short. */
    private static final String SETTINGS = """
            set %s = @@session.time_zone, names utf8mb4, time_zone = '+00:00', sql_mode = '%s', sql_auto_is_null = 0, sql_big_selects = 1,
              sql_select_limit = 18446744073709551615, net_write_timeout = 2147483, wait_timeout = 2147483,
              sql_quote_show_create = 1, %s = 0
            """;

    /** Shutdown, too many connections, network faults, lock waits, deadlocks, kills and tables changed under a read. */
    private static final Set<Integer> TRANSIENT_CODES =
            Set.of(1040, 1053, 1152, 1158, 1159, 1160, 1161, 1203, 1205, 1213, 1226, 1317, 1412, 1927, 3169, 4031);

    /** A full disk or table has codes of its own, or is the system's 28 or an engine's 135 within a file's error. */
    private static final Pattern NO_ROOM = Pattern.compile(
            "(1021|1114) .*|(1|3|1004|1005|1025|1026|1030) .*(errno:|Errcode:|error) (28|135)\\b.*", Pattern.DOTALL);

    /** Wrong logins, hosts, names, collations and views, and writes in a read-only session. */
    private static final Set<Integer> USAGE_CODES = Set.of(
            1052, 1111, 1129, 1130, 1193, 1241, 1251, 1267, 1356, 1449, 1792, 1820, 1862, 3118, 3159, 4078, 4151);

    /**
     * A zero stays a zero, every constraint is checked, and every change to a value counts as a warning. Any login may set
     * these, whereas MySQL asks for SESSION_VARIABLES_ADMIN for some others, such as max_error_count.
     */
    private static final String TARGET_SETTINGS = """
        set sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION', foreign_key_checks = 1,
          unique_checks = 1, sql_notes = 1, sql_safe_updates = 0, completion_type = 0,
          lock_wait_timeout =\s""" + LOCK_WAIT_SECONDS;

    private final boolean loading;

    private MySqlDialect(boolean loading) {
        this.loading = loading;
    }

    @Override
    public int defaultPort() {
        return 3306;
    }

    @Override
    public String driverClass(String scheme) {
        return MySqlDriver.of(scheme).className();
    }

    /** Whether a URL's scheme chooses Connector/J rather than MariaDB's driver. */
    public static boolean isConnectorJ(String scheme) {
        return MySqlDriver.of(scheme) == MySqlDriver.CONNECTOR_J;
    }

    /** The database goes in a property, where no character of its name can be taken for a parameter. */
    @Override
    public String jdbcUrl(ServerAddress address) {
        return "jdbc:" + address.scheme() + "://"
                + MySqlDriver.of(address.scheme()).host(address) + ":" + address.port() + "/";
    }

    @Override
    public Properties properties(ServerAddress address) {
        return MySqlDriver.of(address.scheme()).properties(address, loading);
    }

    @Override
    public TlsParameters tls(String scheme) {
        return MySqlDriver.of(scheme).tls();
    }

    @Override
    public String account(Connection connection, ServerAddress address) throws SQLException {
        return MySqlGrants.account(connection);
    }

    @Override
    public Optional<String> missingGrant(SQLException failure, ServerAddress address, String account) {
        return MySqlGrants.missing(failure, address, account);
    }

    @Override
    public String passwordVariable() {
        return "MYSQL_PWD";
    }

    @Override
    public void prepare(Connection connection, Endpoint.Role role) throws SQLException {
        boolean source = role == Endpoint.Role.SOURCE;
        try (Statement statement = connection.createStatement()) {
            statement.execute(SETTINGS.formatted(
                    CLIENT_ZONE,
                    source ? "ALLOW_INVALID_DATES" : "STRICT_ALL_TABLES",
                    isMariadb(connection) ? "max_statement_time" : "max_execution_time"));
            if (!source) {
                statement.execute(TARGET_SETTINGS);
            }
            // A target's sessions must see each other's commits, and lock no gaps between rows.
            statement.execute(
                    "set session transaction isolation level " + (source ? "repeatable read" : "read committed"));
            if (source) {
                // TiDB has no read-only transactions.
                executeIfSupported(statement, "set session transaction read only");
            }
            if (!isMariadb(connection)) {
                // Since 8.0.30, MySQL can be set to leave the primary keys that it generates out of its catalog.
                executeIfSupported(statement, "set show_gipk_in_create_table_and_information_schema = 1");
            }
        }
        connection.setNetworkTimeout(Runnable::run, 0);
    }

    private static void executeIfSupported(Statement statement, String sql) throws SQLException {
        try {
            statement.execute(sql);
        } catch (SQLException e) {
            if (e.getErrorCode() != NOT_SUPPORTED && e.getErrorCode() != UNKNOWN_VARIABLE) {
                throw e;
            }
        }
    }

    static boolean isMariadb(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
    }

    /** The server's number for the error behind a failure, or 0. */
    public static int errorCode(LandfallException failure) {
        return failure.getCause() instanceof SQLException cause ? cause.getErrorCode() : 0;
    }

    @Override
    public int fetchSize(ServerAddress address, int rows) {
        return isConnectorJ(address.scheme()) ? Integer.MIN_VALUE : rows;
    }

    @Override
    public String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    /** A TIMESTAMP as it is in UTC, whatever the session's zone. A zero one stays zero. */
    public static String inUtc(String timestamp) {
        return "if(unix_timestamp(%1$s) > 0, timestampadd(microsecond, unix_timestamp(%1$s) * 1000000, timestamp'1970-01-01 00:00:00'), %1$s)"
                .formatted(timestamp);
    }

    @Override
    public String literal(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
    }

    @Override
    public LandfallException.Kind classify(SQLException failure) {
        String state = requireNonNullElse(failure.getSQLState(), "");
        if (USAGE_CODES.contains(failure.getErrorCode())) {
            return LandfallException.Kind.USAGE;
        }
        if (TRANSIENT_CODES.contains(failure.getErrorCode())
                || NO_ROOM.matcher(failure.getErrorCode() + " " + failure.getMessage())
                        .matches()
                || state.startsWith("08")
                || lostConnection(failure)) {
            return LandfallException.Kind.TRANSIENT;
        }
        return state.matches("28...|3D000|42...") ? LandfallException.Kind.USAGE : LandfallException.Kind.FAILED;
    }

    /** In the middle of a stream, Connector/J reports a lost connection as a general error. */
    private static boolean lostConnection(SQLException failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof IOException) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String describe(SQLException failure) {
        return Dialect.sentence(String.valueOf(failure.getMessage()).replaceFirst("^\\(conn=-?\\d+\\) ", ""));
    }
}
