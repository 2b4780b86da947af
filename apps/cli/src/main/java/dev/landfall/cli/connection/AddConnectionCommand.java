package dev.landfall.cli.connection;

import dev.landfall.cli.command.Command;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.dialect.Dialects;
import java.io.Console;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code landfall connection add}. */
public final class AddConnectionCommand implements Command {
    static final Option<String> NAME = Option.text("name", "NAME", "The connection's name.");
    static final Option<String> PASSWORD_FILE = Option.text("password-file", "FILE", "A file that holds the password.");
    static final Option<String> PASSWORD_VARIABLE =
            Option.text("password-env", "NAME", "An environment variable that holds the password.");

    private static final EndpointOptions SERVER = new EndpointOptions(
            Endpoint.Role.SOURCE,
            Option.text("url", "URL", "What the name stands for, such as postgresql://user@host:5432/database."),
            PASSWORD_FILE,
            PASSWORD_VARIABLE);
    private static final Option<Boolean> REPLACE = Option.flag("replace", "Overwrite a connection of the same name.");

    @Override
    public String name() {
        return "connection add";
    }

    @Override
    public String description() {
        return "Store a URL and a copy of its password under a name. On a terminal, it asks for a missing password.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(NAME, SERVER.url(), PASSWORD_FILE, PASSWORD_VARIABLE, REPLACE, SyncOptions.JSON);
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(NAME, SERVER.url());
    }

    @Override
    public int run(Options options, Terminal terminal) {
        String url = options.get(SERVER.url()).orElse("");
        if (!options.has(NAME) || !(url.matches("(?s).*[:/].*") || isHere(url))) {
            throw LandfallException.usage("Give a NAME, and a URL or a path, such as: " + terminal.command()
                    + " connection add crm postgresql://reader@db2/crm");
        }
        String name = options.get(NAME).orElseThrow();
        Connections connections = Connections.local();
        if (connections.names().contains(name) && !options.isOn(REPLACE)) {
            throw LandfallException.usage(
                    "There is already a connection named " + name + ". Overwrite it with " + REPLACE + ".");
        }
        Endpoint endpoint = SERVER.withPassword(Endpoint.parse(SERVER.role(), url), options);
        // Refuses now a URL that could never be used.
        Dialects.of(endpoint)
                .ifPresent(dialect -> dialect.properties(ServerAddress.of(endpoint, dialect.defaultPort())));
        if (endpoint.hasStraySecret()) {
            throw LandfallException.usage(
                    "The URL is malformed, or has a secret in a parameter. Give the password with %s or %s."
                            .formatted(PASSWORD_FILE, PASSWORD_VARIABLE));
        }
        boolean referred = options.has(PASSWORD_FILE) || options.has(PASSWORD_VARIABLE);
        if (endpoint.scheme().equals(Endpoint.FILE)) {
            // The name must lead to the same place from any folder.
            connections.put(
                    name,
                    url.matches("(?is)(/|~/|file://).*") ? url : Path.of("").toAbsolutePath() + "/" + url,
                    null);
        } else {
            connections.put(name, url, referred ? endpoint.password() : endpoint.hasSecret() ? null : ask(terminal));
        }
        if (options.isOn(SyncOptions.JSON)) {
            terminal.print(ListConnectionsCommand.describe(connections, name));
        } else {
            terminal.print("Added %1$s. Try it with: %2$s connection test %1$s".formatted(name, terminal.command()));
        }
        return 0;
    }

    private static boolean isHere(String word) {
        return !word.isEmpty() && Files.exists(Path.of(word));
    }

    private static @Nullable String ask(Terminal terminal) {
        Console console = terminal.columns() > 0 ? System.console() : null;
        char[] password = console == null ? null : console.readPassword("Password (Enter for none): ");
        return password == null || password.length == 0 ? null : new String(password);
    }
}
