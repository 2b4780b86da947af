package dev.landfall.connector.option;

import java.util.Locale;
import java.util.regex.Pattern;

/** How names are spelt in the target. */
public enum LetterCase {
    LOWER,
    /** {@code OrderID} and {@code Order id} become {@code order_id}. */
    SNAKE,
    UPPER,
    KEEP;

    private static final Pattern WORD_BREAK =
            Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})|[\\s-]+");

    public String apply(String name) {
        return switch (this) {
            case LOWER -> name.toLowerCase(Locale.ROOT);
            case SNAKE -> LOWER.apply(WORD_BREAK.matcher(name).replaceAll("_"));
            case UPPER -> name.toUpperCase(Locale.ROOT);
            case KEEP -> name;
        };
    }
}
