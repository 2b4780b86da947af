package dev.landfall.files.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigInteger;
import java.net.URLDecoder;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A folder such as {@code day=2026-01-31}, which gives a column its value in all the files below it.
 *
 * @param value null for NULL
 */
record HivePartition(String name, @Nullable String value) {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("0|-?[1-9]\\d{0,18}");
    private static final Pattern DATE = Pattern.compile("(?!0000)\\d{4}-\\d\\d-\\d\\d");

    static boolean isFolder(String name) {
        return name.indexOf('=') > 0;
    }

    /** Those above a file, from the outermost. The source's own folder may be one, and so may the folders right above it. */
    static List<HivePartition> of(ListedFile file) {
        String[] folders = file.entry().path().split("/", -1);
        int belowSource = folders.length - file.name().split("/", -1).length;
        List<HivePartition> partitions = new ArrayList<>();
        for (int i = folders.length - 2; i >= 0 && (i >= belowSource || isFolder(folders[i])); i--) {
            if (isFolder(folders[i])) {
                String[] sides = folders[i].split("=", 2);
                partitions.add(
                        0, new HivePartition(unescaped(sides[0]), sides[1].equals(NULL) ? null : unescaped(sides[1])));
            }
        }
        return partitions;
    }

    /** Unlike in a URL's query, a plus sign stands for itself. */
    private static String unescaped(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(escapes -> Matcher.quoteReplacement(URLDecoder.decode(escapes.group(), UTF_8)));
    }

    /** A type that gives the value back just as it is spelt, so {@code 01} is text. NULL has none. */
    @Nullable
    DataType type() {
        if (value == null) {
            return null;
        } else if (WHOLE_NUMBER.matcher(value).matches() && new BigInteger(value).bitLength() < Long.SIZE) {
            return DataType.of(TypeKind.INT64);
        } else if (value.equals("true") || value.equals("false")) {
            return DataType.of(TypeKind.BOOLEAN);
        }
        return DataType.of(isDate(value) ? TypeKind.DATE : TypeKind.TEXT);
    }

    private static boolean isDate(String text) {
        try {
            return DATE.matcher(text).matches()
                    && LocalDate.parse(text).toString().equals(text);
        } catch (DateTimeParseException e) {
            return false;
        }
    }
}
