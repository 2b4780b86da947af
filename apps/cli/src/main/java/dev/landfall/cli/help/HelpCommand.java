package dev.landfall.cli.help;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.command.Command;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.Connector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.OptionGroup;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.engine.options.ApplicableOptions;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.options.PluginOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code landfall help}. */
public final class HelpCommand implements Command {
    private static final Option<String> SUBJECT = Option.many(
            "subject",
            "WORD",
            Parsers::text,
            "A command, a URL's scheme, a topic or an option's name. 'topics' lists the topics, and 'all' shows every option of a sync.");

    private static final int TOPIC_COLUMN = 15;

    private final Supplier<List<Command>> commands;

    public HelpCommand(Supplier<List<Command>> commands) {
        this.commands = commands;
    }

    @Override
    public String name() {
        return "help";
    }

    @Override
    public String description() {
        return "Explain a command, a connector, a topic or an option.";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(SUBJECT);
    }

    @Override
    public List<Option<?>> positionals() {
        return options();
    }

    @Override
    public String examples() {
        return """

                Examples:
                  landfall help rejects replay
                  landfall help postgresql
                  landfall help cursors
                  landfall help max-rejects
                """;
    }

    /** The commands, topics and schemes that may follow {@code help}. */
    @Override
    public List<String> completions() {
        return Stream.of(
                        Stream.of("topics", "all"),
                        commands.get().stream().map(command -> command.name().split(" ", -1)[0]),
                        topics().stream().map(section -> section.group().topic()),
                        ConnectorRole.all().stream().flatMap(role -> role.connector().schemes().stream()))
                .flatMap(words -> words)
                .distinct()
                .toList();
    }

    @Override
    public int run(Options options, Terminal terminal) {
        // A URL stands for its scheme. The rest of it is never shown, since it may hold a password.
        String subject =
                String.join(" ", options.all(SUBJECT)).toLowerCase(Locale.ROOT).replaceFirst("(?s):.*", "");
        if (CommandHelp.print(subject, commands.get(), terminal)) {
            return 0;
        }
        HelpText text = new HelpText(terminal);
        List<ConnectorRole> roles = ConnectorRole.serving(subject, ConnectorRole.all());
        if (!roles.isEmpty()) {
            scheme(subject, roles, text);
        } else if (subject.equals("topics")) {
            text.lines("'landfall help TOPIC' shows the options on one of these subjects:\n\n");
            topics().forEach(section ->
                    text.item("  " + section.group().topic(), section.group().heading(), TOPIC_COLUMN));
            text.paragraph("A connector's own options are under its scheme, which 'landfall connectors' lists.");
        } else {
            topicOrOption(subject, text);
        }
        return 0;
    }

    private void topicOrOption(String subject, HelpText text) {
        List<OptionCatalog.Section> found = sections().stream()
                .filter(section ->
                        subject.equals("all") || section.group().topic().equals(subject))
                .toList();
        if (found.isEmpty()) {
            found = sections().stream()
                    .map(section -> new OptionCatalog.Section(
                            section.group(),
                            section.options().stream()
                                    .filter(option -> option.name().equals(subject))
                                    .toList()))
                    .filter(section -> !section.options().isEmpty())
                    .toList();
        }
        if (found.isEmpty()) {
            throw LandfallException.usage("There is no help on that." + Spelling.suggestion(subject, completions())
                    + " See " + text.terminal().command() + " help topics.");
        }
        text.lines("Options of landfall sync, landfall run and job files.");
        found.forEach(section -> text.options(section.group().heading(), section.options()));
    }

    private static void scheme(String scheme, List<ConnectorRole> roles, HelpText text) {
        text.lines("The " + scheme + " connector. 'landfall help sync' has the common options.");
        for (ConnectorRole role : roles) {
            Connector connector = role.connector();
            text.paragraph("AS A " + role.name().toUpperCase(Locale.ROOT));
            role.describe("", 2, text);
            if (!connector.example().isEmpty()) {
                text.paragraph("Example:");
                String schemes =
                        connector.schemes().stream().map(Pattern::quote).collect(joining("|", "^(", ")(?=://)"));
                text.lines("  landfall sync " + connector.example().replaceFirst(schemes, scheme));
            }
            List<Option<?>> options = connector.options();
            text.options(
                    "Common options", options.stream().filter(Option::isBasic).toList());
            text.options(
                    options.stream().anyMatch(Option::isBasic) ? "Other options" : "Options",
                    options.stream().filter(option -> !option.isBasic()).toList());
            if (!(connector instanceof TargetConnector)) {
                text.paragraph(OptionCatalog.sections(List.of()).stream()
                        .filter(section -> section.options().stream()
                                .allMatch(option -> ApplicableOptions.takes(connector, option)))
                        .map(section -> section.group().topic())
                        .collect(joining(", ", "It also takes all the options of these topics: ", ".")));
            }
        }
    }

    private static List<OptionCatalog.Section> sections() {
        List<OptionCatalog.Section> sections = new ArrayList<>(OptionCatalog.sections(PluginOptions.allConnectors()));
        sections.add(new OptionCatalog.Section(OptionGroup.JOBS, JobOptions.ALL));
        return sections;
    }

    /** The sections that are about a subject, and not about one connector. */
    private static List<OptionCatalog.Section> topics() {
        return sections().stream()
                .filter(section -> section.options().get(0).group().equals(section.group()))
                .toList();
    }
}
