package dev.landfall.cli.command;

import dev.landfall.cli.connection.EmbeddedNames;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.engine.options.JobOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.options.PluginOptions;
import java.util.List;
import java.util.Map;

/** A command of {@code landfall}. Its help is made from what it declares here. */
public interface Command {
    /** The exit code of a check that has found something wrong. */
    int FOUND_SOMETHING = 5;

    /** One word, or a group and a word. */
    String name();

    String description();

    List<Option<?>> options();

    /** The options whose values may be given bare, in order. */
    default List<Option<?>> positionals() {
        return List.of();
    }

    /** The options that the help shows, if there are too many to show them all. */
    default List<Option<?>> commonOptions() {
        return options().stream()
                .filter(option ->
                        option.isBasic() && (OptionCatalog.ENGINE.contains(option) || JobOptions.ALL.contains(option)))
                .toList();
    }

    /** The words that the tab key offers after the command, besides its options and their values. */
    default List<String> completions() {
        return List.of();
    }

    /** Text for the end of the help. */
    default String examples() {
        return "";
    }

    /** Checks the values as they were typed, and runs. */
    default int start(Map<String, List<String>> given, Terminal terminal) {
        Options options = Options.of(PluginOptions.addTo(options(), given), given);
        return EmbeddedNames.during(List.of(options), () -> run(options, terminal));
    }

    /** Returns the exit code, or throws {@link LandfallException}. */
    int run(Options options, Terminal terminal);
}
