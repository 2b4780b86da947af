package dev.landfall.connector.option;

import java.util.function.Function;

/**
 * An option. It has this one name on the command line and in a task's definition.
 *
 * @param label what its value is called in the help; empty for a flag
 * @param parser throws {@link IllegalArgumentException} with what it expected instead
 */
public record Option<T>(String name, String label, Arity arity, Function<String, T> parser, String description) {

    /** How many values an option takes. */
    public enum Arity {
        ONE,
        /** It may be given again and again. */
        MANY,
        /** Likewise, and each may be a comma-separated list. */
        LIST
    }

    public static Option<Boolean> flag(String name, String description) {
        return new Option<>(name, "", Arity.ONE, Parsers::truth, description);
    }

    public static <T> Option<T> one(String name, String label, Function<String, T> parser, String description) {
        return new Option<>(name, label, Arity.ONE, parser, description);
    }

    public static <T> Option<T> many(String name, String label, Function<String, T> parser, String description) {
        return new Option<>(name, label, Arity.MANY, parser, description);
    }

    public static Option<String> text(String name, String label, String description) {
        return one(name, label, Parsers::text, description);
    }

    public static Option<String> list(String name, String label, String description) {
        return new Option<>(name, label, Arity.LIST, Parsers::text, description);
    }

    public boolean isFlag() {
        return label.isEmpty();
    }

    @Override
    public String toString() {
        return "--" + name;
    }
}
