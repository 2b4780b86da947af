package dev.landfall.connector.name;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A name with {@code *} for any run of characters and {@code ?} for one. Letter case does not count. */
public final class Glob {
    private final Pattern pattern;

    private Glob(Pattern pattern) {
        this.pattern = pattern;
    }

    public static Glob of(String glob) {
        StringBuilder regex = new StringBuilder();
        glob.replaceAll("\\*+", "*")
                .codePoints()
                .forEach(character -> regex.append(
                        switch (character) {
                            case '*' -> "(.*)";
                            case '?' -> ".";
                            default -> Pattern.quote(Character.toString(character));
                        }));
        return new Glob(
                Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL));
    }

    public static boolean hasWildcard(String name) {
        return name.contains("*") || name.contains("?");
    }

    public boolean matches(String name) {
        return pattern.matcher(name).matches();
    }

    /** The replacement, with each {@code *} standing for what the one in its place matched; empty if there is no match. */
    public Optional<String> replace(String name, String replacement) {
        Matcher matched = pattern.matcher(name);
        if (!matched.matches()) {
            return Optional.empty();
        }
        String[] parts = replacement.split("\\*+", -1);
        StringBuilder replaced = new StringBuilder(parts[0]);
        for (int i = 1; i < parts.length; i++) {
            replaced.append(matched.group(i)).append(parts[i]);
        }
        return Optional.of(replaced.toString());
    }
}
