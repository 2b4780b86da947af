package dev.landfall.cli.output;

import java.io.PrintStream;
import tools.jackson.databind.JsonNode;

/** Prints one JSON object that holds a list, an element a line, without holding the list. */
public final class JsonList implements AutoCloseable {
    private final PrintStream out;
    private String separator = "\n  ";

    public JsonList(Terminal terminal, String name) {
        this.out = terminal.out();
        out.print("{\"" + name + "\": [");
    }

    public void add(JsonNode element) {
        out.print(separator + element);
        separator = ",\n  ";
    }

    @Override
    public void close() {
        out.println("\n]}");
    }
}
