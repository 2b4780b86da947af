package dev.landfall.jdbc.postgres;

import dev.landfall.jdbc.connection.ServerAddress;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.util.ServerErrorMessage;

/** The grants that answer the server's refusals, where no check before the statement has named a narrower one. */
final class PostgresGrants {
    private static final PostgresDialect SQL = PostgresDialect.INSTANCE;
    private static final String DENIED = "42501";
    private static final Pattern OBJECT =
            Pattern.compile("permission denied for (database|schema|sequence|table) (.+)");

    private PostgresGrants() {}

    static Optional<String> missing(SQLException failure, ServerAddress address, String account) {
        ServerErrorMessage server = PostgresDialect.serverMessage(failure);
        if (server == null || !DENIED.equals(server.getSQLState())) {
            return Optional.empty();
        }
        Matcher object = OBJECT.matcher(String.valueOf(server.getMessage()));
        if (!object.matches()) {
            return Optional.empty();
        }
        String name = SQL.quote(object.group(2));
        String what = switch (object.group(1)) {
            case "database" ->
                ("FATAL".equals(server.getSeverity()) ? "CONNECT" : "CREATE") + " ON DATABASE "
                        + SQL.quote(address.database());
            case "schema" -> "USAGE, CREATE ON SCHEMA " + name;
            // The server does not say in which schema these are.
            case "sequence" -> "USAGE ON SEQUENCE <its schema>." + name;
            default -> "SELECT, INSERT, UPDATE, DELETE ON <its schema>." + name;
        };
        return Optional.of("GRANT %s TO %s;".formatted(what, account));
    }
}
