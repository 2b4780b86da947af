package dev.landfall.connector.option;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of an option. The help, shell completion, the dashboard's forms, the job file's schema and the
 * reference are all made from it, and the option has this one name in each of them.
 *
 * <p>Start with a factory, and add what applies:
 *
 * <pre>{@code
 * Option.one("batch-size", "N", Parsers.between(1, 10_000), "Rows in one request.").withDefault("500").basic()
 * }</pre>
 *
 * <p>A fixed default is given to {@link #withDefault}, and code reads it with {@link Options#value}. A default that
 * depends on the job is put into words, as a last sentence of the description that starts with "Default:".
 *
 * @param label what the value is called in the help, which also gives the option its {@link Type}; empty for a flag
 * @param parser throws {@link IllegalArgumentException} with what it expected instead
 * @param meaning the description without its default
 * @param secrets finds the parts of a value that must never be shown or stored; null if the option holds none
 * @param isBasic whether most users need the option, so that the help and the forms show it first
 */
public record Option<T>(
        String name,
        String label,
        Arity arity,
        Function<String, T> parser,
        String meaning,
        Default byDefault,
        OptionGroup group,
        @Nullable Function<String, List<String>> secrets,
        boolean isBasic) {

    private static final String DEFAULT = " Default: ";

    /** How many values an option takes. */
    public enum Arity {
        ONE,
        /** It may be given again and again. */
        MANY,
        /** Likewise, and each may be a comma-separated list. */
        LIST
    }

    /** The kind of value that an option takes. Any label that is not named here stands for text. */
    public enum Type {
        FLAG,
        /** One of the option's {@link #choices}. */
        CHOICE,
        /** The label is {@code N}. */
        INTEGER,
        /** The label is {@code TIME}. */
        DURATION,
        /** The label is {@code SIZE}. */
        SIZE,
        /** The label is {@code FILE} or {@code FILE.ending}. In a job file, a relative path starts from that file's folder. */
        FILE,
        /** The label is {@code URL}. */
        URL,
        /** The label is {@code BODY}. Variables in such a text are escaped for JSON, XML or a form, as its start shows. */
        BODY,
        TEXT
    }

    /**
     * What holds when an option is not given.
     *
     * @param value as a user would type it; null if there is no fixed value
     * @param text the default in words; empty if nothing happens without the option
     */
    public record Default(@Nullable String value, String text) {}

    private static <T> Option<T> of(
            String name, String label, Arity arity, Function<String, T> parser, String description) {
        int at = description.lastIndexOf(DEFAULT);
        String meaning = at < 0 ? description : description.substring(0, at);
        String text = at < 0 ? "" : description.substring(at + DEFAULT.length(), description.length() - 1);
        return new Option<>(
                name, label, arity, parser, meaning, new Default(null, text), OptionGroup.OTHERS, null, false);
    }

    public static Option<Boolean> flag(String name, String description) {
        return of(name, "", Arity.ONE, Parsers::truth, description);
    }

    public static <T> Option<T> one(String name, String label, Function<String, T> parser, String description) {
        return of(name, label, Arity.ONE, parser, description);
    }

    public static <T> Option<T> many(String name, String label, Function<String, T> parser, String description) {
        return of(name, label, Arity.MANY, parser, description);
    }

    public static Option<String> text(String name, String label, String description) {
        return one(name, label, Parsers::text, description);
    }

    public static Option<String> list(String name, String label, String description) {
        return list(name, label, Parsers::text, description);
    }

    public static <T> Option<T> list(String name, String label, Function<String, T> parser, String description) {
        return of(name, label, Arity.LIST, parser, description);
    }

    /** This option with a fixed default, written as a user would type it. */
    public Option<T> withDefault(String value) {
        return withDefault(value, "");
    }

    /** Likewise, with words that follow the value in the help, such as ", or none with --follow". */
    public Option<T> withDefault(String value, String exception) {
        return new Option<>(
                name, label, arity, parser, meaning, new Default(value, value + exception), group, secrets, isBasic);
    }

    /** This option as a command or a connector reads it that gives it a meaning of its own. It has no fixed default. */
    public Option<T> describedAs(String description) {
        Option<T> described = of(name, label, arity, parser, description);
        return new Option<>(
                name, label, arity, parser, described.meaning, described.byDefault, group, secrets, isBasic);
    }

    public Option<T> in(OptionGroup newGroup) {
        return new Option<>(name, label, arity, parser, meaning, byDefault, newGroup, secrets, isBasic);
    }

    public Option<T> basic() {
        return new Option<>(name, label, arity, parser, meaning, byDefault, group, secrets, true);
    }

    /** This option as a secret. Landfall never shows or saves its value, and Data Flow's apps refuse it. */
    public Option<T> secret() {
        return withSecrets(List::of);
    }

    /** Likewise, for an option of which only some values hold secrets, such as a request's header. */
    public Option<T> withSecrets(Function<String, List<String>> finder) {
        return new Option<>(name, label, arity, parser, meaning, byDefault, group, finder, isBasic);
    }

    /** Whether a value may hold a secret. */
    public boolean isSecret() {
        return secrets != null;
    }

    public List<String> secretsIn(String value) {
        return secrets == null ? List.of() : secrets.apply(value);
    }

    public boolean isFlag() {
        return label.isEmpty();
    }

    /** The words that the option takes, if it is a choice. */
    public List<String> choices() {
        return Parsers.choicesOf(parser);
    }

    public Type type() {
        if (!choices().isEmpty()) {
            return Type.CHOICE;
        }
        return switch (label.startsWith("FILE.") ? "FILE" : label) {
            case "" -> Type.FLAG;
            case "N" -> Type.INTEGER;
            case "TIME" -> Type.DURATION;
            case "SIZE" -> Type.SIZE;
            case "FILE" -> Type.FILE;
            case "URL" -> Type.URL;
            case "BODY" -> Type.BODY;
            default -> Type.TEXT;
        };
    }

    /** The meaning, followed by the default. */
    public String description() {
        return byDefault.text().isEmpty() ? meaning : meaning + DEFAULT + byDefault.text() + ".";
    }

    @Override
    public String toString() {
        return "--" + name;
    }
}
