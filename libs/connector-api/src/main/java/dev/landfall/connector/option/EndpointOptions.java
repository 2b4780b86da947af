package dev.landfall.connector.option;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.connection.Connections;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** The options that name one end of a job, and say where its password is. */
public record EndpointOptions(
        Endpoint.Role role, Option<String> url, Option<String> passwordFile, Option<String> passwordVariable) {

    public static final EndpointOptions SOURCE = of(
            Endpoint.Role.SOURCE,
            "What to read: a database's URL, a path, another URL, or a connection's name. 'landfall connectors' lists the schemes.");
    public static final EndpointOptions TARGET = of(
            Endpoint.Role.TARGET,
            "The warehouse or the files that rows land in: a URL, a path, or a connection's name.");

    public static final EndpointOptions LEDGER = of(
            Endpoint.Role.LEDGER,
            "The PostgreSQL or MySQL database that keeps the ledger, for a target that is neither: a connection's name or a URL. Default: the embedded PostgreSQL.");

    /** Whatever is done to keep one end's password safe is done for each of these. */
    public static final List<EndpointOptions> ENDS = List.of(SOURCE, TARGET, LEDGER);

    private static final Option<String> SOURCE_PASSWORD =
            Option.one("source-password", "PASSWORD", text -> text, "").secret();
    private static final Option<String> TARGET_PASSWORD =
            Option.one("target-password", "PASSWORD", text -> text, "").secret();

    private static final Option<String> LEDGER_PASSWORD =
            Option.one("ledger-password", "PASSWORD", text -> text, "").secret();

    private static EndpointOptions of(Endpoint.Role role, String description) {
        Option<String> url = Option.text(role.toString(), "URL", description).in(OptionGroup.LOGINS);
        Option<String> variable = Option.text(
                        role + "-password-env",
                        "NAME",
                        "An environment variable that holds the " + role + "'s password.")
                .in(OptionGroup.LOGINS);
        return new EndpointOptions(
                role,
                role == Endpoint.Role.LEDGER ? url : url.basic(),
                Option.text(role + "-password-file", "FILE", "A file that holds the " + role + "'s password.")
                        .in(OptionGroup.LOGINS),
                role == Endpoint.Role.LEDGER ? variable : variable.basic());
    }

    /** A password that a job file holds. No one can type this option, and nothing shows or stores it. */
    public Option<String> password() {
        return switch (role) {
            case SOURCE -> SOURCE_PASSWORD;
            case TARGET -> TARGET_PASSWORD;
            case LEDGER -> LEDGER_PASSWORD;
        };
    }

    /** Whether an option names the source, the target or the ledger. */
    public static boolean isUrl(Option<?> option) {
        return ENDS.stream().anyMatch(end -> end.url().name().equals(option.name()));
    }

    public List<Option<?>> all() {
        return List.of(url, passwordFile, passwordVariable);
    }

    /** The endpoint, with its password. A wrong reference is not echoed, since it may be the password itself. */
    public Endpoint resolve(Options options) {
        return withPassword(
                Connections.local()
                        .resolve(
                                role,
                                options.get(url).orElseThrow(() -> LandfallException.usage(url + " is missing."))),
                options);
    }

    /** The endpoint with the password that these options lead to, if they lead to one. */
    public Endpoint withPassword(Endpoint endpoint, Options options) {
        if (options.has(passwordFile) && options.has(passwordVariable)) {
            throw LandfallException.usage("Give " + passwordFile + " or " + passwordVariable + ", not both.");
        }
        return options.get(passwordFile)
                .map(file -> readFile(passwordFile, file))
                .or(() -> options.get(passwordVariable).map(name -> readVariable(passwordVariable, name)))
                .or(() -> options.get(password()))
                .map(endpoint::withPassword)
                .orElse(endpoint);
    }

    public static String readFile(Option<String> option, String file) {
        try {
            return Files.readString(Path.of(file)).replaceFirst("\\r?\\n\\z", "");
        } catch (IOException e) {
            throw LandfallException.usage("The file that " + option + " names "
                    + (e instanceof NoSuchFileException ? "does not exist." : "cannot be read as text."));
        }
    }

    public static String readVariable(Option<String> option, String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw LandfallException.usage("The environment variable that " + option
                    + " names is not set. Give its name, not its value, and export it.");
        }
        return value;
    }
}
