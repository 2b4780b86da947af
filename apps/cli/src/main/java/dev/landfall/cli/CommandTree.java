package dev.landfall.cli;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.command.Command;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.plugin.Plugins;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.PluginOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Makes picocli's model from the commands' own declarations, and their options from what it parsed. */
final class CommandTree {
    private CommandTree() {}

    /** The model for parsing these arguments, which may name plugins that have options of their own. */
    static CommandLine of(List<Command> commands, String... arguments) {
        CommandSpec root = withHelp().name("landfall");
        root.addOption(OptionSpec.builder("--version").versionHelp(true).build());
        for (Command command : commands) {
            String[] words = command.name().split(" ", -1);
            CommandSpec parent = root;
            if (words.length > 1) {
                if (!root.subcommands().containsKey(words[0])) {
                    root.addSubcommand(words[0], withHelp());
                }
                parent = requireNonNull(root.subcommands().get(words[0])).getCommandSpec();
            }
            parent.addSubcommand(words[words.length - 1], spec(command, arguments));
        }
        return new CommandLine(root).setExpandAtFiles(false).setInterpolateVariables(false);
    }

    private static CommandSpec withHelp() {
        return CommandSpec.create()
                .addOption(OptionSpec.builder("-h", "--help").usageHelp(true).build());
    }

    private static CommandSpec spec(Command command, String[] arguments) {
        CommandSpec spec = withHelp();
        for (Option<?> option : options(command, arguments)) {
            int place = command.positionals().indexOf(option);
            if (place >= 0) {
                boolean many = option.arity() == Option.Arity.MANY;
                spec.addPositional(PositionalParamSpec.builder()
                        .index(place + (many ? "..*" : ""))
                        .arity(many ? "0..*" : "0..1")
                        .paramLabel(option.name().toUpperCase(Locale.ROOT))
                        .type(many ? String[].class : String.class)
                        .build());
            }
            spec.addOption(OptionSpec.builder(
                            option.equals(JobOptions.VARIABLE)
                                    ? new String[] {"-p", option.toString()}
                                    : new String[] {option.toString()})
                    .hidden(place >= 0)
                    .arity(option.isFlag() ? "0" : "1")
                    .paramLabel(option.label())
                    .type(option.isFlag() ? boolean.class : String[].class)
                    .build());
        }
        return spec;
    }

    /** A command that opens a source or a target also takes the options of the plugins that its arguments name. */
    private static List<Option<?>> options(Command command, String[] arguments) {
        List<Option<?>> own = command.options();
        if (!Plugins.mayExist()
                || own.stream().noneMatch(option -> option.label().endsWith("URL"))) {
            return own;
        }
        List<String> words = Stream.of(arguments)
                .map(word -> word.replaceFirst("^--[\\w-]+=", ""))
                .toList();
        // The URLs of a job may be in its file or in its variables, where they cannot be seen from here.
        List<String> names = Stream.of(arguments)
                .filter(word ->
                        own.contains(JobOptions.SAVE_JOB) && word.matches("(?s)--\\w.*") && !word.equals("--help"))
                .map(word -> word.substring(2).split("=", 2)[0])
                .toList();
        return PluginOptions.addTo(own, words, names);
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
        for (int place = 0; place < command.positionals().size(); place++) {
            if (parsed.hasMatchedPositional(place)) {
                given.put(
                        command.positionals().get(place).name(),
                        new ArrayList<>(parsed.matchedPositional(place).originalStringValues()));
            }
        }
        for (OptionSpec option : parsed.matchedOptionsSet()) {
            given.computeIfAbsent(option.longestName().substring(2), name -> new ArrayList<>())
                    .addAll(
                            option.typeInfo().isBoolean()
                                    ? List.of(option.<Boolean>getValue().toString())
                                    : option.originalStringValues());
        }
        return given;
    }
}
