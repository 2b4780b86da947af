package dev.landfall.cli.connection;

import dev.landfall.cli.connection.Finding.Step;
import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.change.ChangeSourceConnector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.jdbc.dialect.Dialects;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/** Takes a connection one step at a time, as far as it gets. It changes nothing on the server. */
final class ConnectionCheck {

    private final Endpoint endpoint;
    private final List<Endpoint.Role> roles;
    private final Options options;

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
    }

    Result run() {
        int exitCode = Connectors.serving(TargetConnector.class, endpoint)
                .filter(target -> target.capabilities().has(TargetCapabilities.Feature.NAMES_TABLES))
                .map(this::lookAtFiles)
                .orElseGet(this::checkServer);
        return new Result(List.copyOf(findings), exitCode);
    }

    /** A place for files passes in either role, whether or not it has any yet. */
    private int lookAtFiles(TargetConnector files) {
        try {
            findings.add(Finding.ok(Step.LOGIN, files.check(endpoint, options)));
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

    private int checkServer() {
        return Dialects.of(endpoint)
                .filter(dialect -> !options.has(SourceOptions.DRIVER))
                .map(new DatabaseCheck(endpoint, roles, options, findings)::run)
                .orElseGet(this::throughConnector);
    }

    /** Only the connector or its driver knows where such a URL leads, so the early steps cannot be told apart. */
    private int throughConnector() {
        Endpoint tested = endpoint.throughDriver();
        List<Class<? extends Connector>> kinds = new ArrayList<>();
        if (roles.contains(Endpoint.Role.SOURCE)) {
            kinds.addAll(List.of(ChangeSourceConnector.class, SourceConnector.class));
        } else if (Connectors.serving(TargetConnector.class, tested).isEmpty()) {
            throw LandfallException.usage("This connection can be tested only as a source.");
        }
        if (roles.contains(Endpoint.Role.TARGET)) {
            kinds.add(TargetConnector.class);
        }
        Connector connector = Connectors.find(kinds, tested);
        return inOneStep(() -> connector.check(tested, options));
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
