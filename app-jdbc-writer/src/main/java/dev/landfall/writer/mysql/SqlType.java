package dev.landfall.writer.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A type as MySQL spells it, such as {@code int(10) unsigned}.
 *
 * @param bounds what stands in its parentheses, or nothing
 */
record SqlType(String name, String bounds, boolean unsigned, boolean zerofill) {
    static final Pattern SPELLING =
            Pattern.compile("([a-z0-9]+)(?:\\(((?:'[^']*+'|[^')])*+)\\))?( unsigned)?( zerofill)?");
    static final SqlType LONGTEXT = of("longtext");
    static final SqlType LONGBLOB = of("longblob");

    /** Of utf8mb4. */
    static final int CHARACTER_BYTES = 4;

    private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);

    static SqlType of(String spelling) {
        Matcher parts = SPELLING.matcher(spelling);
        if (!parts.lookingAt()) {
            throw LandfallException.usage(spelling + " is not the name of a type.");
        }
        // Both servers take the long name, and MySQL reports the short one.
        String name = parts.group(1).equals("geomcollection") ? "geometrycollection" : parts.group(1);
        return new SqlType(
                name, requireNonNullElse(parts.group(2), ""), parts.group(3) != null, parts.group(4) != null);
    }

    static SqlType of(String name, long size) {
        return new SqlType(name, Long.toString(size), false, false);
    }

    /** The type of a column that is in the target, or that {@link StoredTypes} has made ready for it. */
    static SqlType of(Column column) {
        return of(column.declaredType());
    }

    boolean is(String... names) {
        return List.of(names).contains(name);
    }

    /** The first of its bounds, or 0. */
    int size() {
        return bounds.isEmpty() || hasLabels() ? 0 : Integer.parseInt(bounds.split(",", 2)[0]);
    }

    /** The second of its bounds, or -1. */
    int scale() {
        return bounds.contains(",") && !hasLabels() ? Integer.parseInt(bounds.split(",", 2)[1]) : -1;
    }

    boolean hasLabels() {
        return is("enum", "set");
    }

    List<String> labels() {
        return LABEL.matcher(bounds)
                .results()
                .map(label -> unescaped(label.group(1)))
                .toList();
    }

    private static String unescaped(String label) {
        return Pattern.compile("\\\\(.)|''")
                .matcher(label)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group()) {
                            case "''" -> "'";
                            case "\\n" -> "\n";
                            case "\\r" -> "\r";
                            case "\\0" -> "\0";
                            default -> escape.group(1);
                        }));
    }

    /** 0 unless it is an integer. */
    int integerBits() {
        return INTEGER_BITS.getOrDefault(name, 0);
    }

    boolean isText() {
        return is("char", "varchar") || hasLabels() || name.endsWith("text");
    }

    boolean isBytes() {
        return name.endsWith("binary") || name.endsWith("blob");
    }

    /** Whether only a prefix of it can be indexed. */
    boolean isLarge() {
        return name.endsWith("text") || name.endsWith("blob") || is("json") || isGeometry();
    }

    boolean isGeometry() {
        return name.matches("geom\\w+|(multi)?(point|linestring|polygon)");
    }

    /** How many characters of a text, or bytes of any other string, it is sure to hold. */
    long capacity() {
        if (hasLabels()) {
            IntStream lengths = labels().stream().mapToInt(String::length);
            return is("enum") ? lengths.max().orElse(0) : lengths.sum() + labels().size();
        }
        if (!isLarge()) {
            return size();
        }
        int bits = name.startsWith("tiny") ? 8 : is("text", "blob") ? 16 : name.startsWith("medium") ? 24 : 32;
        return ((1L << bits) - 1) / (isText() ? CHARACTER_BYTES : 1);
    }

    /** Whether its size is a length. */
    boolean isSizedString() {
        return is("char", "varchar", "binary", "varbinary");
    }

    /** No fewer bytes than it takes in a row or an index, where a large value is a pointer. */
    long bytes() {
        if (isSizedString()) {
            return (long) size() * (isText() ? CHARACTER_BYTES : 1);
        }
        if (is("decimal")) {
            return size() / 2 + 2L;
        }
        return isLarge() ? 12 : is("uuid", "inet6") ? 16 : 8;
    }

    @Override
    public String toString() {
        return name
                + (bounds.isEmpty() ? "" : "(" + bounds + ")")
                + (unsigned ? " unsigned" : "")
                + (zerofill ? " zerofill" : "");
    }
}
