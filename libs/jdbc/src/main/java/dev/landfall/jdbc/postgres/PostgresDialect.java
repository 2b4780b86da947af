package dev.landfall.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.TlsMode;
import dev.landfall.jdbc.connection.TlsParameters;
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
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** PostgreSQL, through pgjdbc. */
public final class PostgresDialect implements Dialect {
    public static final PostgresDialect INSTANCE = new PostgresDialect();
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
    private static final String SETTINGS = """
            select set_config(name, value, false) from (values
              ('TimeZone', 'UTC'), ('DateStyle', 'ISO, YMD'), ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'),
              ('bytea_output', 'hex'), ('lc_monetary', 'C'), ('xmloption', 'content'), ('array_nulls', 'on'),
              ('standard_conforming_strings', 'on'), ('default_transaction_isolation', 'read committed'),
              ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'),
              ('idle_in_transaction_session_timeout', '0'), ('idle_session_timeout', '0'),
              ('tcp_keepalives_idle', '30'), ('tcp_keepalives_interval', '10'), ('tcp_keepalives_count', '3')
            ) as wanted (name, value) where current_setting(name, true) is not null
            """;

    /** A checkpoint counts only once it is on disk. Stricter settings than "local" stand. */
    private static final String DURABLE_COMMITS =
            "select set_config('synchronous_commit', 'local', false) where current_setting('synchronous_commit') = 'off'";

    private PostgresDialect() {}

    /** What follows SET for a zone. An offset as a name would be read with the opposite sign. */
    public static String timeZone(ZoneId zone) {
        return zone.normalized() instanceof ZoneOffset offset
                ? "time zone interval '" + offset.getTotalSeconds() + " seconds'"
                : "time zone " + INSTANCE.literal(zone.getId());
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
        properties.setProperty("ApplicationName", "landfall");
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
        try (Statement statement = connection.createStatement()) {
            statement.execute(SETTINGS + ";"
                    + (role == Endpoint.Role.SOURCE ? "set default_transaction_read_only = on" : DURABLE_COMMITS));
        }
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
        if (state.matches("08(?!P01|004)...|40001|40P01|53[13]00|55P03|57P0[1235]") || isFullAtLogin(failure)) {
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
        ServerErrorMessage server = serverMessage(failure);
        String said = Dialect.sentence(String.valueOf(server == null ? failure.getMessage() : server.getMessage()));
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
