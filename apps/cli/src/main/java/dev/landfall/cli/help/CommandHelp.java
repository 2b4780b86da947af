package dev.landfall.cli.help;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.cli.command.Command;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.Option;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The help of one command, of a group of commands, or of them all. */
public final class CommandHelp {
    /** A command with more options than this shows only the basic ones. */
    private static final int MOST_OPTIONS = 30;

    private static final int COMMAND_COLUMN = 15;

    private static final Map<String, String> GROUPS = Map.of(
            "", "Lands databases, files, APIs, brokers and logs in a warehouse's ODS layer: exact, once, and fast.",
            "connection", "Give names to sources and targets, and test them.",
            "capture", "See or remove what change capture keeps on a PostgreSQL source.",
            "rejects", "Work with the rows that could not land.",
            "parked", "See or discard the messages of streams that wait for their tables.",
            "model", "Draft tables' models, and bring tables into line with them.",
            "changes", "See, approve or skip changes to tables' models.");

    private static final String MORE = """

            More help:
              landfall connectors     The sources and targets, and what each can do.
              landfall help SCHEME    One connector's options, such as: landfall help kafka
              landfall help topics    The other options by subject, such as cursors.
              landfall help all       Every option of a sync.
            """;

    private CommandHelp() {}

    /**
     * Prints the help of the command or the group that has this name, if there is one.
     *
     * @param name empty for the list of all commands
     */
    public static boolean print(String name, List<Command> commands, Terminal terminal) {
        HelpText text = new HelpText(terminal);
        if (GROUPS.containsKey(name)) {
            group(name, commands, text);
            return true;
        }
        Optional<Command> named =
                commands.stream().filter(command -> command.name().equals(name)).findFirst();
        named.ifPresent(command -> command(command, text));
        return named.isPresent();
    }

    private static void group(String name, List<Command> commands, HelpText text) {
        String prefix = name.isEmpty() ? "" : name + " ";
        text.lines("Usage: landfall " + prefix + "COMMAND [OPTIONS]");
        text.paragraph(requireNonNull(GROUPS.get(name)));
        text.paragraph("Commands:");
        Map<String, String> members = new LinkedHashMap<>();
        for (Command command : commands) {
            if (command.name().startsWith(prefix)) {
                String[] words = command.name().substring(prefix.length()).split(" ", -1);
                members.put(words[0], words.length > 1 ? requireNonNull(GROUPS.get(words[0])) : command.description());
            }
        }
        members.forEach((word, description) -> text.item("  " + word, description, COMMAND_COLUMN));
        text.paragraph("'landfall help " + prefix + "COMMAND' shows a command's options.");
        if (name.isEmpty()) {
            text.lines("'landfall --version' shows the version.");
            text.paragraph("Exit codes: 0 done, 1 failed, 2 wrong usage or configuration, 3 reject limit passed,"
                    + " 4 the same job is already running, 5 a check found something wrong.");
        }
    }

    private static void command(Command command, HelpText text) {
        List<Option<?>> options = new ArrayList<>(command.options());
        options.removeAll(command.positionals());
        String bare = command.positionals().stream()
                .map(option -> " " + option.name().toUpperCase(Locale.ROOT)
                        + (option.arity() == Option.Arity.MANY ? "..." : ""))
                .collect(joining());
        text.lines("Usage: landfall " + command.name() + bare + (options.isEmpty() ? "" : " [OPTIONS]"));
        text.paragraph(command.description());
        if (!bare.isEmpty()) {
            text.terminal().print("");
            command.positionals().forEach(text::positional);
        }
        boolean tooMany = options.size() > MOST_OPTIONS;
        text.options(
                tooMany ? "Common options" : "Options",
                tooMany
                        ? command.commonOptions().stream()
                                .filter(options::contains)
                                .toList()
                        : options);
        if (!command.examples().isBlank()) {
            text.terminal().print("");
            // Lines that are indented are commands, which must stay as they are.
            command.examples().strip().lines().forEach(line -> {
                if (line.startsWith(" ")) {
                    text.lines(line);
                } else {
                    text.item("", line, 0);
                }
            });
        }
        if (tooMany) {
            text.lines(MORE);
        }
    }
}
