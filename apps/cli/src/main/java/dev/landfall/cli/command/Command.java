package dev.landfall.cli.command;

import dev.landfall.cli.connection.EmbeddedNames;
import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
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

    /** Text for the end of the help. */
    default String examples() {
        return "";
    }

    /** Checks the values as they were typed, and runs. */
    default int start(Map<String, List<String>> given, Terminal terminal) {
        Options options = Options.of(options(), given);
        return EmbeddedNames.during(List.of(options), () -> run(options, terminal));
    }

    /** Returns the exit code, or throws {@link LandfallException}. */
    int run(Options options, Terminal terminal);
}
