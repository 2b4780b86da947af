package dev.landfall.docs;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.Landfall;
import dev.landfall.cli.command.Command;
import dev.landfall.connector.option.Option;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.jobs.Launch;
import java.util.List;
import java.util.Locale;

/** Writes the reference from the declarations. */
final class OptionReference {
    static final String REWRITE = "REWRITE=1 ./scripts/test tests/docs-tests OptionReferenceTest";

    private OptionReference() {}

    static String text() {
        StringBuilder page = new StringBuilder("""
                # Options

                An option has one name: on the command line, in a [job file](jobs.md) and in [Data Flow](dataflow.md). One that is
                followed by `…` can be given again. This page is made from the declarations; after changing one, run:

                ```sh
                %s
                ```

                ## Options of a sync

                These are for `landfall sync`, `landfall run` and job files. The last column has the apps that take each too.
                """.formatted(REWRITE));
        for (OptionCatalog.Section section : OptionCatalog.sections(OptionCatalog.BUILT_IN)) {
            page.append("\n### ").append(section.group().heading()).append('\n').append(table(section.options(), true));
        }
        page.append("\n### Jobs\n").append(table(JobOptions.ALL, true));
        page.append(
                        "\n## Options of the apps alone\n\nWhere a sync has one of the same name, these apps read it as it says here.\n")
                .append(table(
                        own(Apps.OPTIONS.values().stream()
                                .flatMap(List::stream)
                                .distinct()
                                .toList()),
                        true));
        page.append("\n## Commands\n");
        Landfall.COMMANDS.forEach(command -> page.append(section(command)));
        return page.toString();
    }

    private static List<Option<?>> own(List<Option<?>> options) {
        return options.stream().filter(option -> !isOfASync(option)).toList();
    }

    private static boolean isOfASync(Option<?> option) {
        return Launch.OPTIONS.contains(option)
                || OptionCatalog.BUILT_IN.stream()
                        .anyMatch(connector -> connector.options().contains(option));
    }

    private static String section(Command command) {
        String bare = command.positionals().stream()
                .map(option -> " " + option.name().toUpperCase(Locale.ROOT))
                .collect(joining());
        List<Option<?>> own = own(command.options());
        List<Option<?>> shared =
                command.options().stream().filter(OptionReference::isOfASync).toList();
        String text = "\n### " + command.name() + bare + "\n\n" + escaped(command.description()) + "\n";
        if (shared.containsAll(OptionCatalog.ALL)) {
            text += "\nIt takes the [options of a sync](#options-of-a-sync).\n";
        } else if (!shared.isEmpty()) {
            text += shared.stream().map(option -> "`" + option + "`").collect(joining(", ", "\nAs in a sync: ", ".\n"));
        }
        return own.isEmpty() ? text : text + table(own, false);
    }

    private static String table(List<Option<?>> options, boolean withApps) {
        StringBuilder table = new StringBuilder(
                withApps
                        ? "\n| Option | Meaning | Default | Apps |\n|---|---|---|---|\n"
                        : "\n| Option | Meaning | Default |\n|---|---|---|\n");
        for (Option<?> option : options) {
            String byDefault = option.byDefault().text();
            String usage = option + (option.isFlag() ? "" : " " + option.label().replace("|", "\\|"));
            table.append("| `%s`%s | %s | %s |"
                    .formatted(
                            usage,
                            option.arity() == Option.Arity.ONE ? "" : " …",
                            escaped(option.meaning()),
                            byDefault.isEmpty() && option.isFlag() ? "off" : escaped(byDefault)));
            table.append(withApps ? " " + apps(Apps.taking(option)) + " |\n" : "\n");
        }
        return table.toString();
    }

    private static String apps(List<String> names) {
        return names.size() == Apps.OPTIONS.size() ? "all" : String.join(", ", names);
    }

    private static String escaped(String text) {
        return text.replaceAll("[\\\\|*<`$\\[]", "\\\\$0");
    }
}
