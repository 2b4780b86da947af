package dev.landfall.cli.connection;

import dev.landfall.cli.connection.Finding.Step;
import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.error.LandfallException;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceConnector;
import dev.landfall.engine.export.ExportConnector;
import dev.landfall.engine.feed.FeedConnector;
import dev.landfall.engine.options.MessageOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SourceOptions;
import dev.landfall.engine.report.SyncReport;
import dev.landfall.engine.source.RecordConnector;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.Dialect;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.dialect.Dialects;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/** Takes a connection one step at a time, as far as it gets. It changes nothing on the server. */
final class ConnectionCheck {
    private static final int CONNECT_MILLIS = 5000;

    private final Endpoint endpoint;
    private final List<Endpoint.Role> roles;
    private final Options options;
    private final List<Path> drivers;
    private final List<Finding> findings = new ArrayList<>();

    /** The steps that were taken. Unless the exit code is 0, the last one failed. */
    record Result(List<Finding> findings, int exitCode) {
        Finding last() {
            return findings.get(findings.size() - 1);
        }
    }

    /** @param roles those of which the connection must suit one */
    ConnectionCheck(Endpoint endpoint, List<Endpoint.Role> roles, Options options) {
        this.endpoint = endpoint;
        this.roles = roles;
        this.options = options;
        this.drivers = options.all(SourceOptions.DRIVER).stream().map(Path::of).toList();
    }

    Result run() {
        int exitCode = Connector.serving(ExportConnector.class, endpoint)
                .map(this::lookAtFiles)
                .orElseGet(this::checkDatabase);
        return new Result(List.copyOf(findings), exitCode);
    }

    private int lookAtFiles(ExportConnector files) {
        try {
            findings.add(Finding.ok(Step.LOGIN, files.look(endpoint)));
            return 0;
        } catch (LandfallException e) {
            findings.add(new Finding(
                    e.kind() == LandfallException.Kind.TRANSIENT ? Step.FIREWALL : Step.LOGIN,
                    false,
                    e.getMessage(),
                    null));
            return e.kind().exitCode();
        }
    }

    private int checkDatabase() {
        return Dialects.of(endpoint)
                .filter(dialect -> drivers.isEmpty())
                .map(this::stepByStep)
                .orElseGet(this::throughConnector);
    }

    private int stepByStep(Dialect dialect) {
        ServerAddress address = ServerAddress.of(endpoint, dialect.defaultPort());
        dialect.properties(address);
        MessageOptions.TLS.stream().filter(options::has).findFirst().ifPresent(option -> {
            throw LandfallException.usage(option + " is for brokers. A database's URL has its own settings of TLS.");
        });
        if (!reach(address)) {
            return LandfallException.Kind.TRANSIENT.exitCode();
        }
        // A source's session is read-only, which would hide whether the server is.
        Endpoint writable = new Endpoint(Endpoint.Role.TARGET, endpoint.scheme(), endpoint.url(), endpoint.password());
        Database database;
        try {
            database = Database.open(writable, dialect, 1);
        } catch (LandfallException e) {
            if (!(e.getCause() instanceof SQLException error)) {
                throw e;
            }
            return refused(LoginFailure.of(error, endpoint, dialect, address), address);
        }
        try (database;
                Session session = database.session()) {
            Access access = dialect instanceof PostgresDialect ? new PostgresAccess(session) : new MySqlAccess(session);
            findings.add(Finding.ok(Step.TLS, access.encrypted() ? "The connection is encrypted." : "Not in use."));
            findings.add(Finding.ok(Step.LOGIN, "Logged in as " + address.user() + "."));
            findings.add(Finding.ok(Step.DATABASE, "Opened " + address.database() + "."));
            List<Finding> privileges = roles.stream()
                    .map(role -> role == Endpoint.Role.SOURCE ? access.asSource() : access.asTarget())
                    .toList();
            findings.addAll(privileges);
            return privileges.stream().anyMatch(Finding::passed) ? 0 : LandfallException.Kind.USAGE.exitCode();
        }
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

    /** Only the connector or its driver knows where such a URL leads, so the early steps cannot be told apart. */
    private int throughConnector() {
        if (!roles.contains(Endpoint.Role.SOURCE)) {
            throw LandfallException.usage("This connection can be tested only as a source.");
        }
        Optional<FeedConnector> feed = Connector.serving(FeedConnector.class, endpoint.throughDriver());
        if (feed.isPresent()) {
            return inOneStep(() -> feed.get().test(endpoint, options));
        }
        Optional<RecordConnector> records = Connector.serving(RecordConnector.class, endpoint);
        if (records.isPresent()) {
            return inOneStep(() -> records.get().test(endpoint, options));
        }
        SourceKinds.require(endpoint.throughDriver());
        SourceConnector connector = Connector.find(SourceConnector.class, endpoint.throughDriver());
        try (Source source = connector.open(endpoint.throughDriver(), 1, drivers, null)) {
            findings.add(Finding.ok(Step.LOGIN, "Opened " + source.name() + "."));
            findings.add(Finding.ok(
                    Step.PRIVILEGE,
                    "As a source: it lists "
                            + SyncReport.counted(source.tables().size(), "table") + "."));
            return 0;
        } catch (LandfallException e) {
            findings.add(new Finding(findings.isEmpty() ? Step.LOGIN : Step.PRIVILEGE, false, e.getMessage(), null));
            return e.kind().exitCode();
        }
    }

    private int inOneStep(Supplier<String> test) {
        try {
            findings.add(Finding.ok(Step.LOGIN, test.get()));
            return 0;
        } catch (LandfallException e) {
            Step step = e.getCause() instanceof UnknownHostException
                    ? Step.DNS
                    : e.getCause() instanceof SSLException
                            ? Step.TLS
                            : e.getCause() instanceof IOException ? Step.FIREWALL : Step.LOGIN;
            findings.add(new Finding(step, false, e.getMessage(), null));
            return e.kind().exitCode();
        }
    }
}
