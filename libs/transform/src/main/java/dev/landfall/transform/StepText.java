package dev.landfall.transform;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.option.TransformOptions;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step as it was typed, whose arguments are taken one by one. */
final class StepText {
    private static final Pattern STEP = Pattern.compile("(?s)\\s*(?:([^:(]+?)\\s*:)?\\s*(\\w+)\\s*\\((.*)\\)\\s*");
    private static final Pattern ARGUMENT = Pattern.compile(
            "(?s)\\s*+(?:'((?:[^']++|'')*+)'|((?:\"[^\"]*+\"|\\([^()]*+\\)|[^,'\"()]++)++))\\s*+(,|\\z)");

    private final String typed;
    private final @Nullable String table;
    private final String name;
    private @Nullable String rest;

    StepText(String typed) {
        this.typed = typed.strip();
        Matcher parts = STEP.matcher(typed);
        if (!parts.matches()) {
            throw LandfallException.usage("%s %s: write a step as name(arguments), such as mask(users.phone, 3, 4)."
                    .formatted(TransformOptions.TRANSFORM, typed));
        }
        this.table = parts.group(1);
        this.name = parts.group(2).toLowerCase(Locale.ROOT);
        this.rest = parts.group(3).isBlank() ? null : parts.group(3);
    }

    String name() {
        return name;
    }

    @Nullable
    String table() {
        return table;
    }

    boolean hasMore() {
        return rest != null;
    }

    String text(String what) {
        Matcher argument = ARGUMENT.matcher(requireNonNullElse(rest, ""));
        if (rest == null || !argument.lookingAt()) {
            throw wrong(
                    rest == null ? "it needs " + what : "put " + what + " in single quotes, and double any within it");
        }
        rest = argument.group(3).isEmpty() ? null : rest.substring(argument.end());
        return argument.group(1) != null
                ? argument.group(1).replace("''", "'")
                : argument.group(2).strip();
    }

    <T> T parsed(String what, Function<String, T> parser) {
        String text = text(what);
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw wrong(what + " must be " + e.getMessage());
        }
    }

    int number(String what, int least) {
        return parsed(what, Parsers.between(least, 999_999_999));
    }

    /** The word as it was typed, in any letter case. */
    String choice(String what, String... choices) {
        String word = text(what);
        if (Stream.of(choices).noneMatch(word::equalsIgnoreCase)) {
            throw wrong(what + " must be one of: " + String.join(", ", choices));
        }
        return word;
    }

    ColumnName column() {
        return ColumnName.of(text("a column"), table);
    }

    /** All that is left, commas and all. */
    String remainder(String what) {
        String all = requireNonNullElse(rest, "");
        rest = null;
        if (all.isBlank()) {
            throw wrong("it needs " + what);
        }
        return all;
    }

    LandfallException wrong(String why) {
        return LandfallException.usage("%s %s: %s.".formatted(TransformOptions.TRANSFORM, typed, why));
    }

    @Override
    public String toString() {
        return typed;
    }
}
