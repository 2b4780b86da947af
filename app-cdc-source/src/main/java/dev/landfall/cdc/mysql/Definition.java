package dev.landfall.cdc.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.MySqlTypes;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column as DDL defines it, in the words that the catalog would have for it.
 *
 * @param charset empty unless it holds text
 * @param filled whether adding it gives old rows a value
 * @param after the column that it follows: empty for the first place, and null for none in particular
 */
record Definition(
        Column column,
        String charset,
        boolean filled,
        @Nullable String after) {
    private static final List<String> INTEGERS = List.of("tinyint", "smallint", "mediumint", "int", "bigint");
    private static final List<String> TEXTS = List.of("tinytext", "text", "mediumtext", "longtext");
    private static final List<String> BLOBS = List.of("tinyblob", "blob", "mediumblob", "longblob");
    private static final Map<String, String> SYNONYMS =
            Map.of("integer", "int", "numeric", "decimal", "dec", "decimal", "bool", "boolean");

    /** MariaDB's display widths, signed and unsigned, by which --type-map may name a type. */
    private static final int[][] WIDTHS = {{4, 3}, {6, 5}, {9, 8}, {11, 10}, {20, 20}};

    /** Reads all that is left of a clause. Gives nothing unless every word is understood. */
    static Optional<Definition> parse(String name, SqlTokens tokens, String tableCharset, boolean mariadb) {
        String typed = tokens.next().text().toLowerCase(Locale.ROOT);
        String type = SYNONYMS.getOrDefault(typed, typed);
        boolean labelled = type.equals("enum") || type.equals("set");
        if (labelled && !tokens.listsTexts()) {
            return Optional.empty();
        }
        List<String> bounds = tokens.names();
        tokens.take("SIGNED");
        String declared = declared(type, bounds, tokens.take("UNSIGNED"), mariadb);
        boolean text =
                labelled || TEXTS.contains(type) || Set.of("char", "varchar").contains(type);
        String charset = null;
        String collation = null;
        String value = null;
        String comment = null;
        String after = null;
        // What a TIMESTAMP is when nothing is said depends on the session's settings.
        boolean nullable = !type.equals("timestamp");
        while (declared != null && !tokens.atEnd()) {
            if (tokens.take("NULL")) {
                nullable = true;
            } else if (tokens.take("NOT", "NULL")) {
                nullable = false;
            } else if (tokens.take("DEFAULT")) {
                value = tokens.take("NULL") ? null : literal(tokens);
            } else if (tokens.take("ON", "UPDATE")) {
                literal(tokens);
            } else if (tokens.take("COMMENT")) {
                comment = tokens.next().text();
            } else if (tokens.take("CHARACTER", "SET") || tokens.take("CHARSET")) {
                charset = tokens.next().text();
            } else if (tokens.take("COLLATE")) {
                collation = tokens.next().text().replaceFirst("_.*", "");
            } else if (tokens.take("FIRST")) {
                after = "";
            } else if (tokens.take("AFTER")) {
                after = tokens.next().text();
            } else if (!tokens.takeAny("INVISIBLE", "VISIBLE")) {
                return Optional.empty();
            }
        }
        String set = canonical(requireNonNullElse(charset, requireNonNullElse(collation, tableCharset)));
        // A character set of binary makes it another type, and a collation need not name its set.
        if (declared == null
                || (text
                        && (set.equals("binary") || set.isEmpty() || set.startsWith("uca") || set.equals("default")))) {
            return Optional.empty();
        }
        // The server changes a label that its character set, or the session's, cannot hold.
        int widest = set.startsWith("utf8") ? Character.MAX_VALUE : Byte.MAX_VALUE;
        if (declared.codePoints().anyMatch(character -> character > widest)) {
            return Optional.empty();
        }
        boolean checkedText = mariadb && type.equals("json");
        Column column = new Column(
                name,
                checkedText ? DataType.of(TypeKind.JSON) : MySqlTypes.parse(declared),
                declared,
                nullable,
                value,
                comment == null || comment.isEmpty() ? null : comment);
        return Optional.of(
                new Definition(column, text ? set : checkedText ? "utf8mb4" : "", !nullable || value != null, after));
    }

    /** The character set that some table options name, or that their collation does. */
    static String charsetIn(SqlTokens options) {
        SqlTokens tokens = Stream.of(List.of("CHARSET"), List.of("CHARACTER", "SET"), List.of("COLLATE"))
                .flatMap(keywords ->
                        Stream.of(options.ahead()).filter(ahead -> ahead.skipPast(keywords.toArray(String[]::new))))
                .findFirst()
                .orElseThrow();
        tokens.take("=");
        return canonical(tokens.next().text().replaceFirst("_.*", ""));
    }

    private static String canonical(String charset) {
        return charset.toLowerCase(Locale.ROOT).replaceFirst("^utf8$", "utf8mb3");
    }

    private static @Nullable String declared(String type, List<String> bounds, boolean unsigned, boolean mariadb) {
        if (type.equals("enum") || type.equals("set")) {
            return bounds.stream()
                    .map(label -> MySqlDialect.INSTANCE.literal(label.replaceFirst(" +$", "")))
                    .collect(joining(",", type + "(", ")"));
        } else if (!bounds.stream().allMatch(bound -> bound.matches("0|[1-9]\\d{0,4}"))) {
            return null;
        }
        String size = bounds.isEmpty() ? "" : "(" + String.join(",", bounds) + ")";
        String sign = unsigned ? " unsigned" : "";
        if (INTEGERS.contains(type)) {
            // MySQL keeps this one width, which stands for a boolean.
            return type
                    + (!mariadb && !(type + size + sign).equals("tinyint(1)")
                            ? ""
                            : size.isEmpty() ? "(" + WIDTHS[INTEGERS.indexOf(type)][unsigned ? 1 : 0] + ")" : size)
                    + sign;
        }
        return switch (type) {
            case "boolean" -> "tinyint(1)";
            case "decimal" ->
                bounds.contains("0") && bounds.get(0).equals("0")
                        ? null
                        : type
                                + (bounds.size() == 2 ? size : "(" + (bounds.isEmpty() ? "10" : bounds.get(0)) + ",0)")
                                + sign;
            case "char", "binary", "bit" -> type + (size.isEmpty() ? "(1)" : size);
            case "varchar", "varbinary" -> type + size;
            case "time", "datetime", "timestamp" -> type + size.replace("(0)", "");
            case "year" -> size.isEmpty() ? (mariadb ? "year(4)" : type) : null;
            case "json" -> mariadb ? "longtext" : type;
            default ->
                size.isEmpty()
                                && (TEXTS.contains(type)
                                        || BLOBS.contains(type)
                                        || Set.of("date", "float", "double").contains(type))
                        ? type + sign
                        : null;
        };
    }

    /** Moves past a number, a text or a function of the time. Anything longer leaves words that are not understood. */
    private static String literal(SqlTokens tokens) {
        String value = (tokens.take("-") ? "-" : "") + tokens.next().text();
        tokens.names();
        return tokens.take(".") ? value + "." + tokens.next().text() : value;
    }

    /** Whether the server leaves every value as it is when it gives a column this definition. */
    boolean keepsValuesOf(Column old, String oldCharset) {
        String from = old.declaredType();
        String to = column.declaredType();
        String fromName = typeName(from);
        String toName = typeName(to);
        if (!charset.equals(oldCharset)
                || (old.nullable() && !column.nullable())
                || !Widening.holds(column.type(), old.type())) {
            return false;
        } else if (INTEGERS.contains(fromName) && INTEGERS.contains(toName)) {
            int wider = INTEGERS.indexOf(toName) - INTEGERS.indexOf(fromName);
            return from.contains("unsigned") == to.contains("unsigned")
                    ? wider >= 0
                    : wider > 0 && from.contains("unsigned");
        } else if (fromName.equals(toName) && (fromName.equals("enum") || fromName.equals("set"))) {
            return Collections.indexOfSubList(labels(to), labels(from)) == 0;
        }
        return from.equals(to)
                || (fromName.equals(toName)
                        && Set.of("char", "varchar", "varbinary", "decimal", "time", "datetime")
                                .contains(toName)
                        && !to.contains("unsigned"))
                || (fromName.equals("varchar") && TEXTS.indexOf(toName) > 0)
                || Stream.of(TEXTS, BLOBS)
                        .anyMatch(sizes -> sizes.contains(fromName) && sizes.indexOf(toName) > sizes.indexOf(fromName));
    }

    static String typeName(String declared) {
        return declared.split("[ (]", 2)[0];
    }

    /** Those of an ENUM or a SET. */
    static List<String> labels(String declared) {
        SqlTokens tokens = new SqlTokens(declared, true);
        tokens.next();
        return tokens.names();
    }
}
