package dev.landfall.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.connection.EmbeddedAddress;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.PluginOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code landfall completion}. The script holds a table of what may follow what, so that a tab starts no JVM. */
public final class CompletionCommand implements Command {
    private enum Shell {
        BASH,
        ZSH
    }

    private static final Option<Shell> SHELL =
            Option.one("shell", "SHELL", Parsers.choice(Shell.class), "bash or zsh.");

    private final Supplier<List<Command>> commands;

    public CompletionCommand(Supplier<List<Command>> commands) {
        this.commands = commands;
    }

    @Override
    public String name() {
        return "completion";
    }

    @Override
    public String description() {
        return "Print a script that makes the tab key complete commands, options and their values.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(SHELL);
    }

    @Override
    public List<Option<?>> positionals() {
        return options();
    }

    @Override
    public String examples() {
        return """

                Example:
                  landfall completion bash > ~/.landfall.bash
                  echo '. ~/.landfall.bash' >> ~/.bashrc
                """;
    }

    @Override
    public int run(Options options, Terminal terminal) {
        Shell shell = options.get(SHELL).orElseThrow(() -> LandfallException.usage("Name a SHELL: bash or zsh."));
        terminal.print("_landfall_after() {");
        terminal.print("  case $1 in");
        table().forEach((typed, next) ->
                terminal.print("    '%s') echo '%s' ;;".formatted(typed, String.join(" ", next))));
        terminal.print("    *) return 1 ;;");
        terminal.print("  esac");
        terminal.print("}");
        Stream.of("sh", Parsers.word(shell)).flatMap(CompletionCommand::script).forEach(terminal::print);
        return 0;
    }

    /** What may follow each group, each command, and each option that takes a value. */
    private Map<String, Set<String>> table() {
        Map<String, Set<String>> table = new LinkedHashMap<>();
        table.put("landfall", new LinkedHashSet<>(List.of("--help", "--version")));
        for (Command command : commands.get()) {
            String typed = "landfall";
            for (String word : command.name().split(" ", -1)) {
                table.computeIfAbsent(typed, group -> new LinkedHashSet<>()).add(word);
                typed += " " + word;
            }
            Set<String> next = new LinkedHashSet<>(List.of("--help"));
            table.put(typed, next);
            next.addAll(command.completions());
            List<Option<?>> options = command.options().contains(JobOptions.SAVE_JOB)
                    ? PluginOptions.addAllTo(command.options())
                    : command.options();
            for (Option<?> option : options) {
                next.addAll(command.positionals().contains(option) ? values(option) : List.of(option.toString()));
                if (!option.isFlag()) {
                    table.put(typed + " " + option, new LinkedHashSet<>(values(option)));
                }
            }
        }
        return table;
    }

    /** The script replaces a word that starts with {@code @} by the names that it finds when the key is pressed. */
    private static List<String> values(Option<?> option) {
        if (EndpointOptions.isUrl(option)) {
            return Stream.concat(EmbeddedAddress.NAMES.stream(), Stream.of("@connections", "@files"))
                    .toList();
        }

        return option.type() == Option.Type.FILE || option.label().equals("FOLDER")
                ? List.of("@files")
                : option.choices();
    }

    private static Stream<String> script(String ending) {
        try (InputStream in = requireNonNull(CompletionCommand.class.getResourceAsStream("completion." + ending))) {
            return new String(in.readAllBytes(), UTF_8).lines();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
