package dev.landfall.cli.help;

import dev.landfall.cli.output.Terminal;
import dev.landfall.connector.option.Option;
import dev.landfall.engine.options.JobOptions;
import java.util.List;
import java.util.Locale;

/** Prints headings, paragraphs and lists so that they fit a terminal of 80 columns. */
record HelpText(Terminal terminal) {
    static final int WIDTH = 80;

    /** Where the descriptions of options start. */
    private static final int OPTION_COLUMN = 26;

    /** Text that is laid out already, such as examples. */
    void lines(String text) {
        text.lines().forEach(terminal::print);
    }

    /** A paragraph or a heading, after an empty line. */
    void paragraph(String text) {
        terminal.print("");
        item("", text, 0);
    }

    /** A term, with its text from a column on. A term that is too long for that has a line of its own. */
    void item(String term, String text, int column) {
        String line = term;
        if (column > 0 && line.length() + 2 > column) {
            terminal.print(line);
            line = "";
        }
        for (String word : text.split(" +", -1)) {
            if (line.length() > column && line.length() + 1 + word.length() > WIDTH) {
                terminal.print(line);
                line = "";
            }
            line += (line.length() <= column ? " ".repeat(column - line.length()) : " ") + word;
        }
        terminal.print(line.stripTrailing());
    }

    /** Prints nothing if there are no options. */
    void options(String heading, List<Option<?>> options) {
        if (!options.isEmpty()) {
            paragraph(heading + ":");
            options.forEach(this::option);
        }
    }

    void option(Option<?> option) {
        String names = (option.equals(JobOptions.VARIABLE) ? "-p, " : "") + option;
        item(("  " + names + " " + option.label()).stripTrailing(), option.description(), OPTION_COLUMN);
    }

    /** An option that is given bare, by its place. */
    void positional(Option<?> option) {
        item("  " + option.name().toUpperCase(Locale.ROOT), option.description(), OPTION_COLUMN);
    }
}
