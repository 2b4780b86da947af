package dev.landfall.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.jdbc.connection.ServerAddress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The grants that answer the server's refusals. */
final class MySqlGrants {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final int DATABASE_DENIED = 1044;
    static final Set<Integer> COMMAND_DENIED = Set.of(1142, 1143);

    private static final Pattern DATABASE = Pattern.compile("for user '(.*)'@'(.*)' to database '(.*)'");

    /** Only MariaDB names the table's database. */
    private static final Pattern COMMAND =
            Pattern.compile("([A-Z][A-Z, ]*) command denied(?:.* table (`(?:[^`]|``)+`)\\.`)?");

    private MySqlGrants() {}

    /** The refusal of a command names the client's host, which need not be the account's. */
    static String account(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select current_user()")) {
            row.next();
            String account = row.getString(1);
            int at = account.lastIndexOf('@');
            return account(account.substring(0, at), account.substring(at + 1));
        }
    }

    private static String account(String user, String host) {
        return SQL.literal(user) + "@" + SQL.literal(host);
    }

    /** On the whole database, since a load's work tables have new names each time. */
    static Optional<String> missing(SQLException failure, ServerAddress address, String account) {
        String grant = "GRANT %s ON %s.* TO %s;";
        String said = String.valueOf(failure.getMessage());
        Matcher closed = DATABASE.matcher(said);
        if (failure.getErrorCode() == DATABASE_DENIED && closed.find()) {
            return Optional.of(
                    grant.formatted("SELECT", SQL.quote(closed.group(3)), account(closed.group(1), closed.group(2))));
        }
        Matcher command = COMMAND.matcher(said);
        return COMMAND_DENIED.contains(failure.getErrorCode()) && command.find()
                ? Optional.of(grant.formatted(
                        command.group(1), requireNonNullElse(command.group(2), SQL.quote(address.database())), account))
                : Optional.empty();
    }
}
