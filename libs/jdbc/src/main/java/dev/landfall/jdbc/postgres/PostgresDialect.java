package dev.landfall.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.TlsMode;
import dev.landfall.jdbc.connection.TlsParameters;
import dev.landfall.jdbc.connection.TransactionPooler;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL, through pgjdbc. */
public final class PostgresDialect implements Dialect {
    /** For work that needs sessions of its own, and so refuses a pooler that shares them. */
    public static final PostgresDialect INSTANCE = new PostgresDialect(false, Map.of());

    public static final List<String> SCHEMES = List.of("postgresql", "postgres");

    private static final List<String> PARAMETERS = List.of(
            "sslmode",
            "sslrootcert",
            "sslcert",
            "sslkey",
            "pemKeyAlgorithm",
            "channelBinding",
            "connectTimeout",
            "loginTimeout");

    private static final TlsParameters TLS = new TlsParameters(
            "sslmode",
            "sslrootcert",
            "sslcert",
            Map.of(
                    TlsMode.OFF,
                    "disable",
                    TlsMode.PREFERRED,
                    "prefer",
                    TlsMode.REQUIRED,
                    "require",
                    TlsMode.VERIFY_AUTHORITY,
                    "verify-ca",
                    TlsMode.VERIFY_HOST,
                    "verify-full"),
            TlsMode.PREFERRED);

    /** Text forms must not depend on the server's settings, and a long copy must not be cut short by them. */
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("application_name", "landfall"),
            Map.entry("TimeZone", "UTC"),
            Map.entry("DateStyle", "ISO, YMD"),
            Map.entry("IntervalStyle", "postgres"),
            Map.entry("extra_float_digits", "3"),
            Map.entry("bytea_output", "hex"),
            Map.entry("lc_monetary", "C"),
            Map.entry("xmloption", "content"),
            Map.entry("array_nulls", "on"),
            Map.entry("standard_conforming_strings", "on"),
            Map.entry("statement_timeout", "0"),
            Map.entry("lock_timeout", "0"),
            Map.entry("idle_in_transaction_session_timeout", "0"));

    /** These mean nothing to a single transaction. */
    private static final Map<String, String> SESSION_SETTINGS = Map.of(
            "default_transaction_isolation", "read committed",
            "idle_session_timeout", "0",
            "tcp_keepalives_idle", "30",
            "tcp_keepalives_interval", "10",
            "tcp_keepalives_count", "3");

    private static final int FIRST_WITH_TRANSACTION_TIMEOUT = 17;

    /** A checkpoint counts only once it is on disk. Stricter settings than "local" stand. */
    private static final String DURABLE_COMMITS =
            "select set_config('synchronous_commit', 'local', false) where current_setting('synchronous_commit') = 'off'";

    private final boolean acceptsPooler;
    private final Map<String, String> ownSettings;

    private PostgresDialect(boolean acceptsPooler, Map<String, String> ownSettings) {
        this.acceptsPooler = acceptsPooler;
        this.ownSettings = ownSettings;
    }

    /**
     * For work that keeps nothing in a session from one transaction to the next, and so can go through any pooler.
     *
     * @param settings values by their names, which add to the usual settings or replace them
     */
    public static PostgresDialect poolable(Map<String, String> settings) {
        return new PostgresDialect(true, settings);
    }

    /** A zone as a value of TimeZone. An offset as a name would be read with the opposite sign. */
    public static String timeZone(ZoneId zone) {
        return zone.normalized() instanceof ZoneOffset offset
                ? "interval '" + offset.getTotalSeconds() + " seconds'"
                : zone.getId();
    }

    @Override
    public int defaultPort() {
        return 5432;
    }

    @Override
    public String driverClass(String scheme) {
        return "org.postgresql.Driver";
    }

    @Override
    public String jdbcUrl(ServerAddress address) {
        return "jdbc:postgresql://" + address.hostAndPort() + "/" + URLEncoder.encode(address.database(), UTF_8);
    }

    @Override
    public Properties properties(ServerAddress address) {
        Properties properties = address.allowedParameters(PARAMETERS);
        TLS.settle(address, properties);
        properties.putIfAbsent("connectTimeout", "5");
        properties.putIfAbsent("loginTimeout", "8");
        // The name is set later. PgBouncer before 1.22 would leave a name given at the login on the pool's sessions.
        properties.setProperty("ApplicationName", "");
        properties.setProperty("assumeMinServerVersion", "12");
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("gssEncMode", "disable");
        properties.setProperty("logServerErrorDetail", "false");
        properties.setProperty("maxSendBufferSize", "65536");
        return properties;
    }

    @Override
    public TlsParameters tls(String scheme) {
        return TLS;
    }

    @Override
    public String account(Connection connection, ServerAddress address) {
        return quote(address.user());
    }

    @Override
    public Optional<String> missingGrant(SQLException failure, ServerAddress address, String account) {
        return PostgresGrants.missing(failure, address, account);
    }

    @Override
    public String passwordVariable() {
        return "PGPASSWORD";
    }

    @Override
    public void prepare(Connection connection, Endpoint.Role role) throws SQLException {
        String wanted = Stream.concat(settings(connection).entrySet().stream(), SESSION_SETTINGS.entrySet().stream())
                .map(setting -> "(" + literal(setting.getKey()) + ", " + literal(setting.getValue()) + ")")
                .collect(joining(", "));
        try (Statement statement = connection.createStatement()) {
            statement.execute("select set_config(name, value, false) from (values " + wanted
                    + ") as wanted (name, value) where current_setting(name, true) is not null;"
                    + (role == Endpoint.Role.SOURCE ? "set default_transaction_read_only = on" : DURABLE_COMMITS));
        }
    }

    @Override
    public Optional<TransactionPooler> pooler(Connection first, DataSource driver, Endpoint.Role role)
            throws SQLException {
        if (!PoolerProbe.poolsByTransaction(first, driver)) {
            return Optional.empty();
        }
        if (!acceptsPooler) {
            throw LandfallException.usage(PostgresPooler.refusal(role) + " " + PostgresPooler.remedy(role));
        }
        Map<String, String> settings = settings(first);
        if (role == Endpoint.Role.SOURCE) {
            settings.put("transaction_read_only", "on");
        }
        return Optional.of(PostgresPooler.setting(settings));
    }

    private Map<String, String> settings(Connection connection) throws SQLException {
        Map<String, String> settings = new TreeMap<>(SETTINGS);
        if (connection.getMetaData().getDatabaseMajorVersion() >= FIRST_WITH_TRANSACTION_TIMEOUT) {
            settings.put("transaction_timeout", "0");
        }
        settings.putAll(ownSettings);
        return settings;
    }

    @Override
    public String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    @Override
    public String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    @Override
    public LandfallException.Kind classify(SQLException failure) {
        String state = requireNonNullElse(failure.getSQLState(), "");
        if (state.matches("08(?!P01|004)...|40001|40P01|53[13]00|55P03|57P0[1235]")
                || isFullAtLogin(failure)
                || PostgresPooler.isWaitTimeout(failure)) {
            return LandfallException.Kind.TRANSIENT;
        }
        return state.matches("28...|3[DF]000|42...|08004|25006")
                ? LandfallException.Kind.USAGE
                : LandfallException.Kind.FAILED;
    }

    /** A new session writes a cache of the catalog, and tells of a full disk there as an internal error. */
    private static boolean isFullAtLogin(SQLException failure) {
        return "XX000".equals(failure.getSQLState())
                && String.valueOf(failure.getMessage()).contains("could not write init file");
    }

    @Override
    public String describe(SQLException failure) {
        if (PostgresPooler.isWaitTimeout(failure)) {
            return "No connection of its pooler became free within query_wait_timeout.";
        }
        ServerErrorMessage server = serverMessage(failure);
        String said = Dialect.sentence(String.valueOf(server == null ? failure.getMessage() : server.getMessage()));
        if (Policies.isRefusal(failure)) {
            return said + " " + Policies.REMEDY;
        }
        // The detail of these names the object that is in the way; that of others can quote a row.
        boolean dependent = server != null
                && server.getDetail() != null
                && String.valueOf(server.getSQLState()).matches("0A000|2BP01");
        return server != null && dependent ? said + " " + Dialect.sentence(String.valueOf(server.getDetail())) : said;
    }

    /** What the server itself sent, if the failure came from it. */
    public static @Nullable ServerErrorMessage serverMessage(@Nullable Throwable failure) {
        for (Throwable link = failure; link != null; link = link.getCause()) {
            if (link instanceof PSQLException error && error.getServerErrorMessage() != null) {
                return error.getServerErrorMessage();
            }
        }
        return null;
    }
}
