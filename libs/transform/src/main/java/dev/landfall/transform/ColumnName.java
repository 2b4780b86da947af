package dev.landfall.transform;

import dev.landfall.connector.name.Glob;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a step names.
 *
 * @param table a pattern; null for every table
 * @param quoted whether the name stands for itself, whatever characters it has
 */
record ColumnName(@Nullable String table, String name, boolean quoted) {
    private static final Pattern QUOTED = Pattern.compile("(?s)(?:([^\"]+)\\.)?\"(.+)\"");

    static ColumnName of(String typed, @Nullable String table) {
        Matcher quoted = QUOTED.matcher(typed);
        if (quoted.matches()) {
            return new ColumnName(
                    quoted.group(1) == null ? table : quoted.group(1),
                    quoted.group(2).replace("\"\"", "\""),
                    true);
        }
        int dot = typed.lastIndexOf('.');
        return new ColumnName(dot < 0 ? table : typed.substring(0, dot), typed.substring(dot + 1), false);
    }

    /** From 1; or 0 if this is a name. */
    int place() {
        return !quoted && name.matches("#[1-9]\\d{0,5}") ? Integer.parseInt(name.substring(1)) : 0;
    }

    boolean isPattern() {
        return !quoted && Glob.hasWildcard(name);
    }

    boolean matches(String column) {
        return isPattern() ? Glob.of(name).matches(column) : name.equalsIgnoreCase(column);
    }
}
