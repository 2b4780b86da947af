package dev.landfall.cli.connection;

import dev.landfall.cli.connection.Finding.Step;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * The steps to a database that Landfall has a driver for.
 *
 * @param findings gets what each step finds
 */
record DatabaseCheck(Endpoint endpoint, List<Endpoint.Role> roles, Options options, List<Finding> findings) {
    private static final int CONNECT_MILLIS = 5000;

    /** Returns the exit code. */
    int run(Dialect dialect) {
        ServerAddress address = ServerAddress.of(endpoint, dialect.defaultPort());
        dialect.properties(address);
        MessageOptions.TLS.stream().filter(options::has).findFirst().ifPresent(option -> {
            throw LandfallException.usage(option + " is for brokers. A database's URL has its own settings of TLS.");
        });
        if (!reach(address)) {
            return LandfallException.Kind.TRANSIENT.exitCode();
        }
        // A source's session is read-only, which would hide whether the server is.
        Endpoint.Role role = roles.contains(Endpoint.Role.TARGET) ? Endpoint.Role.TARGET : Endpoint.Role.SOURCE;
        Endpoint tested = new Endpoint(role, endpoint.scheme(), endpoint.url(), endpoint.password());
        Dialect harmless = dialect instanceof PostgresDialect ? PostgresDialect.poolable(Map.of()) : dialect;
        Database database;
        try {
            database = Database.open(tested, harmless, 1);
        } catch (LandfallException e) {
            if (!(e.getCause() instanceof SQLException error)) {
                throw e;
            }
            return refused(LoginFailure.of(error, endpoint, dialect, address), address);
        }
        List<Finding> privileges;
        try (database;
                Session session = database.session()) {
            Access access = dialect instanceof PostgresDialect ? new PostgresAccess(session) : new MySqlAccess(session);
            privileges = roles.stream()
                    .map(each -> each == Endpoint.Role.SOURCE ? access.asSource() : asTarget(access))
                    .toList();
        }
        findings.add(new TlsCheck(tested, harmless, address).run());
        findings.add(Finding.ok(Step.LOGIN, "Logged in as " + address.user() + "."));
        findings.add(Finding.ok(Step.DATABASE, "Opened " + address.database() + "."));
        findings.addAll(privileges);
        return privileges.stream().anyMatch(Finding::passed) ? 0 : LandfallException.Kind.USAGE.exitCode();
    }

    /** The connection may be that of a production source, so the way to write there is given only when it is asked for. */
    private Finding asTarget(Access access) {
        Finding finding = access.asTarget();
        return finding.passed() || !roles.contains(Endpoint.Role.SOURCE)
                ? finding
                : Finding.failed(
                        Step.PRIVILEGE,
                        finding.detail(),
                        "A source does not need that. If this is to be a target, test it with --as target.");
    }

    private boolean reach(ServerAddress address) {
        try {
            InetAddress host = InetAddress.getByName(address.host());
            findings.add(Finding.ok(Step.DNS, address.host() + " is " + host.getHostAddress() + "."));
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(host, address.port()), CONNECT_MILLIS);
            }
            findings.add(Finding.ok(Step.FIREWALL, "Port " + address.port() + " answers."));
            return true;
        } catch (UnknownHostException e) {
            findings.add(Finding.failed(
                    Step.DNS,
                    "The host name " + address.host() + " is unknown.",
                    "Check its spelling, and whether it needs a VPN or another DNS server."));
        } catch (ConnectException e) {
            findings.add(
                    Finding.failed(
                            Step.FIREWALL,
                            "The connection to " + address.hostAndPort() + " was refused.",
                            "Check the port, that the server runs and listens on this address, and that no firewall rejects it."));
        } catch (IOException e) {
            findings.add(
                    Finding.failed(
                            Step.FIREWALL,
                            "No answer from " + address.hostAndPort() + ": "
                                    + Dialect.sentence(String.valueOf(e.getMessage())),
                            "Have this machine added to the firewall or allow-list in front of the server, and check the route."));
        }
        return false;
    }

    private int refused(LoginFailure failure, ServerAddress address) {
        Step step = failure.finding().step();
        findings.removeIf(finding -> finding.step() == step);
        if (step.compareTo(Step.LOGIN) > 0) {
            findings.add(Finding.ok(Step.LOGIN, "Logged in as " + address.user() + "."));
        }
        findings.add(failure.finding());
        return failure.kind().exitCode();
    }
}
