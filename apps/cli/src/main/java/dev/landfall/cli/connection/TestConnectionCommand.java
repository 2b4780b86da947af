package dev.landfall.cli.connection;

import dev.landfall.cli.command.Command;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.MessageOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code landfall connection test}. */
public final class TestConnectionCommand implements Command {
    private static final EndpointOptions SERVER = new EndpointOptions(
            Endpoint.Role.SOURCE,
            Option.text("connection", "NAME|URL", "A connection's name, or a URL."),
            AddConnectionCommand.PASSWORD_FILE,
            AddConnectionCommand.PASSWORD_VARIABLE);
    private static final Option<Endpoint.Role> AS = Option.one(
            "as",
            "ROLE",
            Parsers.choice(Endpoint.Role.class),
            "Check the privileges of a source, a target or a ledger. Default: a source's and a target's, and either will do.");

    @Override
    public String name() {
        return "connection test";
    }

    @Override
    public String description() {
        return "Find out how far a connection gets: DNS, firewall or allow-list, TLS, login, database and privileges.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(
                SERVER.url(),
                AS,
                SERVER.passwordFile(),
                SERVER.passwordVariable(),
                SourceOptions.DRIVER,
                MessageOptions.TLS_CA,
                MessageOptions.TLS_CERT,
                MessageOptions.TLS_KEY,
                SyncOptions.JSON);
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(SERVER.url());
    }

    @Override
    public String examples() {
        return "\nIt changes nothing. Exit codes: 0 usable, 1 the server cannot be reached, 2 it refuses, or wrong usage.";
    }

    @Override
    public List<String> completions() {
        return List.of("@connections");
    }

    @Override
    public int run(Options options, Terminal terminal) {
        String typed = options.get(SERVER.url())
                .orElseThrow(() -> LandfallException.usage("Give the name or the URL of the connection to test."));
        ConnectionCheck.Result result = EmbeddedNames.whileNamed(
                List.of(typed), () -> new ConnectionCheck(SERVER.resolve(options), roles(options), options).run());
        if (options.isOn(SyncOptions.JSON)) {
            ObjectNode json = JsonNodeFactory.instance
                    .objectNode()
                    .put("connection", Connections.shown(SERVER.role(), typed))
                    .put("status", result.exitCode() == 0 ? "ok" : "failed")
                    .put(
                            "failedStep",
                            result.exitCode() == 0 ? null : result.last().step().toString());
            ArrayNode steps = json.putArray("steps");
            result.findings()
                    .forEach(finding -> steps.addObject()
                            .put("step", finding.step().toString())
                            .put("ok", finding.passed())
                            .put("detail", finding.detail())
                            .put("remedy", finding.remedy()));
            terminal.print(json);
        } else {
            for (Finding finding : result.findings()) {
                boolean decisive = result.exitCode() != 0
                        && finding.step() == result.last().step();
                String verdict = finding.passed() ? "ok" : decisive ? "FAILED" : "no";
                terminal.print("%-10s %-6s  %s".formatted(finding.step(), verdict, finding.detail()));
                if (finding.remedy() != null) {
                    terminal.print(" ".repeat(19) + finding.remedy());
                }
            }
        }
        return result.exitCode();
    }

    /** A ledger's database needs the privileges of a target's. */
    private static List<Endpoint.Role> roles(Options options) {
        return options.get(AS)
                .map(role -> List.of(role == Endpoint.Role.SOURCE ? role : Endpoint.Role.TARGET))
                .orElse(List.of(Endpoint.Role.SOURCE, Endpoint.Role.TARGET));
    }
}
