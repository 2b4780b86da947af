package dev.landfall.cli.connection;

import dev.landfall.cli.connection.Finding.Step;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.TlsParameters;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** The step at which a driver's one call to connect failed, on a port that answers. */
record LoginFailure(Finding finding, LandfallException.Kind kind) {
    private static final Set<Integer> MYSQL_HOST_REFUSED = Set.of(1129, 1130);
    private static final Set<Integer> MYSQL_ACCOUNT_REFUSED = Set.of(1251, 1698, 1820, 1862, 3118, 4151);
    private static final int MYSQL_NEEDS_TLS = 3159;
    private static final int MYSQL_DATABASE_DENIED = 1044;
    private static final int MYSQL_UNKNOWN_DATABASE = 1049;
    private static final Pattern TLS = Pattern.compile("\\b(SSL|TLS|ssl)\\b");

    static LoginFailure of(SQLException error, Endpoint endpoint, Dialect dialect, ServerAddress address) {
        String said = dialect.describeLogin(error, endpoint);
        String state = String.valueOf(error.getSQLState());
        int code = error.getErrorCode();
        boolean postgres = dialect instanceof PostgresDialect;
        if (MYSQL_HOST_REFUSED.contains(code) || (state.equals("28000") && said.contains("pg_hba.conf"))) {
            return refusal(
                    Step.FIREWALL,
                    "The server's allow-list refuses this machine: " + said,
                    postgres
                            ? "Add a line for this host, user and database to pg_hba.conf. A hostssl line needs sslmode=require."
                            : "Create an account for this host, or FLUSH HOSTS if the host is blocked.");
        }
        if (state.equals("3D000") || code == MYSQL_UNKNOWN_DATABASE) {
            return refusal(Step.DATABASE, said, "Check the name after the last / of the URL, or create the database.");
        }
        if (state.equals("42501") || code == MYSQL_DATABASE_DENIED) {
            return refusal(
                    Step.PRIVILEGE,
                    said,
                    (postgres
                                    ? "GRANT CONNECT ON DATABASE %s TO %s."
                                    : "Check the database's name, then GRANT SELECT ON %s.* TO %s.")
                            .formatted(dialect.quote(address.database()), dialect.quote(address.user())));
        }
        boolean account = state.startsWith("28") || MYSQL_ACCOUNT_REFUSED.contains(code);
        TlsParameters tls = dialect.tls(address.scheme());
        if (code == MYSQL_NEEDS_TLS
                || tls.explain(error, address).isPresent()
                || isHandshake(error)
                || (!account && TLS.matcher(said).find())) {
            return refusal(
                    Step.TLS,
                    said,
                    "Make the URL's %s agree with the server, and name the certificate to trust with %s."
                            .formatted(tls.mode(), tls.authority()));
        }
        if (account || said.contains("password")) {
            return refusal(
                    Step.LOGIN,
                    said,
                    "Check the user, and give the password with --password-file or --password-env."
                            + (postgres ? "" : " An account can also be tied to other hosts, or to encryption."));
        }
        // The server's own errors have a state outside class 08, which is the drivers' for a broken conversation.
        boolean spoke = !state.startsWith("08") && !state.equals("null");
        return new LoginFailure(
                spoke
                        ? Finding.failed(Step.LOGIN, said, "Try again, or see the server's log.")
                        : Finding.failed(
                                Step.FIREWALL,
                                "The port is open, but no login took place: " + said,
                                "Check that the port is the server's, that it speaks %s, and that no proxy drops this machine."
                                        .formatted(address.scheme())),
                LandfallException.Kind.TRANSIENT);
    }

    private static LoginFailure refusal(Step step, String detail, String remedy) {
        return new LoginFailure(Finding.failed(step, detail, remedy), LandfallException.Kind.USAGE);
    }

    private static boolean isHandshake(SQLException error) {
        return Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
                .anyMatch(link -> link instanceof SSLException || link instanceof GeneralSecurityException);
    }
}
