package dev.landfall.cli.platform;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** {@code landfall shell}. */
public final class ShellCommand extends PlatformCommand {
    private enum User {
        ADMIN,
        OPERATOR,
        VIEWER
    }

    private static final Option<String> FILE =
            Option.text("file", "FILE", "Commands to run, one on each line, stopping at the first that fails.");
    private static final Option<User> USER =
            Option.one("user", "USER", Parsers.choice(User.class), "admin (the default), operator or viewer.");

    @Override
    public String name() {
        return "shell";
    }

    @Override
    public String description() {
        return "Open Data Flow's shell, logged in, or run a file of its commands.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(FILE, USER);
    }

    @Override
    public List<Option<?>> positionals() {
        return List.of(FILE);
    }

    @Override
    int run(Path home, Options options, Terminal terminal) throws IOException, InterruptedException {
        if (!PlatformFolder.existsIn(home) || !new Processes(PlatformFolder.in(home)).isRunning(Part.DATAFLOW)) {
            throw LandfallException.usage("Data Flow is not running. Start it with: " + terminal.command() + " up");
        }
        PlatformFolder folder = PlatformFolder.in(home);
        String user = options.get(USER).orElse(User.ADMIN).name().toLowerCase(Locale.ROOT);
        Shell shell = new Shell(folder, Ports.saved(folder).orElseThrow(), user);
        Optional<Path> file = options.get(FILE).map(Path::of);
        if (file.isEmpty()) {
            return shell.interact();
        }
        if (!Files.isReadable(file.get())) {
            throw LandfallException.usage("Cannot read the file " + file.get() + ".");
        }
        return shell.run(Files.readAllLines(file.get()), ProcessBuilder::inheritIO);
    }
}
