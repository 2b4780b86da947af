package dev.landfall.filetarget;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of partitions' folders as Hive spells them, such as {@code day=2026-01-31}. */
final class HivePartition {
    /** The most bytes that file systems allow in a name. */
    static final int LONGEST_NAME = 255;

    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007F";
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

    private HivePartition() {}

    /** Text that Hive or DuckDB would take for NULL has its first letter escaped, so that it stays text. */
    static String folder(String column, @Nullable String value) {
        String spelt = value == null
                ? NULL
                : value.equals(NULL) || value.equalsIgnoreCase("null")
                        ? escape(value.charAt(0)) + value.substring(1)
                        : escape(value);
        return escape(column) + "=" + spelt;
    }

    /** The value in a folder's name. */
    static @Nullable String value(String folder) {
        String spelt = folder.substring(folder.indexOf('=') + 1);
        return spelt.equals(NULL)
                ? null
                : ESCAPE.matcher(spelt)
                        .replaceAll(found ->
                                Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(found.group(1)))));
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (letter < ' ' || ESCAPED.indexOf(letter) >= 0) {
                escaped.append(escape(letter));
            } else {
                escaped.append(letter);
            }
        }
        return escaped.toString();
    }

    private static String escape(char ascii) {
        return "%" + HexFormat.of().withUpperCase().toHexDigits((byte) ascii);
    }
}
