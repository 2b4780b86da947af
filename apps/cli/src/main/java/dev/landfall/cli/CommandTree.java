package dev.landfall.cli;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.command.Command;
import dev.landfall.connector.option.JobOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.engine.options.OptionCatalog;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Makes picocli's model from the commands' own declarations, and their options from what it parsed. */
final class CommandTree {
    private static final int HELP_WIDTH = 100;
    private static final int MOST_IN_ONE_LIST = 30;
    private static final Map<String, String> GROUPS = Map.of(
            "connection",
            "Give names to sources and targets, and test them.",
            "capture",
            "See or remove what change capture keeps on a PostgreSQL source.",
            "rejects",
            "Work with the rows that could not land.",
            "parked",
            "See or discard the messages of streams that wait for their tables.",
            "model",
            "Draft tables' models, and bring tables into line with them.",
            "changes",
            "See, approve or skip changes to tables' models.");

    private CommandTree() {}

    static CommandLine of(List<Command> commands) {
        CommandSpec root =
                spec("Lands databases, files, APIs, brokers and logs in a warehouse's ODS layer: exact, once, and fast.")
                        .name("landfall");
        root.addOption(OptionSpec.builder("--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());
        root.usageMessage()
                .footer(
                        "",
                        "Exit codes: 0 done, 1 failed, 2 wrong usage or configuration, 3 reject limit passed,",
                        "4 the same job is already running, 5 a check found something wrong.");
        for (Command command : commands) {
            String[] words = command.name().split(" ", -1);
            CommandSpec parent = root;
            if (words.length > 1) {
                if (!root.subcommands().containsKey(words[0])) {
                    root.addSubcommand(words[0], spec(requireNonNull(GROUPS.get(words[0]))));
                }
                parent = requireNonNull(root.subcommands().get(words[0])).getCommandSpec();
            }
            parent.addSubcommand(words[words.length - 1], spec(command));
        }
        return new CommandLine(root).setExpandAtFiles(false).setInterpolateVariables(false);
    }

    private static CommandSpec spec(String description) {
        CommandSpec spec = CommandSpec.create();
        spec.usageMessage().description(description).width(HELP_WIDTH).longOptionsMaxWidth(30);
        spec.usageMessage().sortOptions(false).abbreviateSynopsis(true);
        return spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .order(Integer.MAX_VALUE)
                .description("Show this help.")
                .build());
    }

    private static CommandSpec spec(Command command) {
        CommandSpec spec = spec(command.description());
        spec.usageMessage().footer(command.examples().replace("%", "%%"));
        for (Option<?> option : command.options()) {
            int place = command.positionals().indexOf(option);
            String description = option.description();
            if (place >= 0) {
                boolean many = option.arity() == Option.Arity.MANY;
                spec.addPositional(PositionalParamSpec.builder()
                        .index(place + (many ? "..*" : ""))
                        .arity(many ? "0..*" : "0..1")
                        .paramLabel(option.name().toUpperCase(Locale.ROOT))
                        .type(many ? String[].class : String.class)
                        .description(description)
                        .build());
            }
            spec.addOption(OptionSpec.builder(
                            option.equals(JobOptions.VARIABLE)
                                    ? new String[] {"-p", option.toString()}
                                    : new String[] {option.toString()})
                    .order(command.options().indexOf(option))
                    .hidden(place >= 0)
                    .arity(option.isFlag() ? "0" : "1")
                    .paramLabel(option.label())
                    .type(option.isFlag() ? boolean.class : String[].class)
                    .description(description)
                    .build());
        }
        if (command.options().size() > MOST_IN_ONE_LIST) {
            spec.usageMessage()
                    .sectionMap()
                    .put(CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST, CommandTree::bySubject);
        }
        return spec;
    }

    private static String bySubject(CommandLine.Help help) {
        List<OptionSpec> left = new ArrayList<>(help.commandSpec().options());
        left.removeIf(OptionSpec::hidden);
        StringBuilder text = new StringBuilder();
        for (OptionCatalog.Section section : OptionCatalog.SECTIONS) {
            List<String> names =
                    section.options().stream().map(Option::toString).toList();
            List<OptionSpec> here = left.stream()
                    .filter(option -> names.contains(option.longestName()))
                    .toList();
            left.removeAll(here);
            if (!here.isEmpty()) {
                text.append("\n").append(section.heading()).append(":\n").append(help.optionListExcludingGroups(here));
            }
        }
        return text + "\nOthers:\n" + help.optionListExcludingGroups(left);
    }

    /** The command that was named, or null if only its group was. */
    static @Nullable Command commandOf(CommandSpec spec, List<Command> commands) {
        return commands.stream()
                .filter(command -> spec.qualifiedName().equals("landfall " + command.name()))
                .findFirst()
                .orElse(null);
    }

    static Map<String, List<String>> given(ParseResult parsed, Command command) {
        Map<String, List<String>> given = new LinkedHashMap<>();
        for (Option<?> option : command.options()) {
            List<String> values = new ArrayList<>();
            int place = command.positionals().indexOf(option);
            if (place >= 0 && parsed.hasMatchedPositional(place)) {
                values.addAll(parsed.matchedPositional(place).originalStringValues());
            }
            OptionSpec matched = parsed.matchedOption(option.toString());
            if (matched != null) {
                values.addAll(
                        option.isFlag()
                                ? List.of(matched.<Boolean>getValue().toString())
                                : matched.originalStringValues());
            }
            if (!values.isEmpty()) {
                given.put(option.name(), values);
            }
        }
        return given;
    }
}
