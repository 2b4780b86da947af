package dev.landfall.cli.output;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.engine.report.Printable;
import java.io.PrintStream;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Results go to standard output, and progress and errors to standard error. Every line is made printable first, since
 * names and values come from other people's databases and could otherwise steer the terminal.
 *
 * @param columns the width of standard error, or 0 if it is not a terminal
 * @param command how the user called Landfall
 */
public record Terminal(PrintStream out, PrintStream err, int columns, String command) {

    public void print(String line) {
        out.println(printable(line));
    }

    public void print(JsonNode json) {
        out.println(json.toPrettyString());
    }

    /** A message may go on in indented lines, which cannot pass for another message. */
    public void tell(String message) {
        err.println(Stream.of(message.split("\n(?=  )", -1))
                .map(Terminal::printable)
                .collect(Collectors.joining(System.lineSeparator())));
    }

    public void error(LandfallException failure) {
        tell("landfall: " + failure.getMessage());
        trace(failure);
    }

    /** Shows where a failure came from, to someone who has asked with LANDFALL_DEBUG. */
    void trace(LandfallException failure) {
        if (System.getenv("LANDFALL_DEBUG") != null) {
            err.println(failure.trace());
        }
    }

    static String printable(String text) {
        return Printable.escaped(text);
    }
}
