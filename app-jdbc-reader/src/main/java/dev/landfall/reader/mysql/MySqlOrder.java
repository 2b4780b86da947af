package dev.landfall.reader.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.mysql.MySqlColumn;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.reader.split.SplitColumn;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** How each of MySQL's types is ordered and compared in a split. */
final class MySqlOrder {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]+(\\.[0-9]+)?(e[-+]?[0-9]+)?");
    private static final Pattern HEX = Pattern.compile("([0-9A-F]{2})*+");

    private MySqlOrder() {}

    static Optional<SplitColumn> of(MySqlColumn column, SessionZone zone) {
        String name = column.name();
        String quoted = SQL.quote(name);
        UnaryOperator<String> text = value -> "concat(" + value + ")";
        UnaryOperator<String> number = value -> checked(NUMBER, value);
        return Optional.ofNullable(
                switch (column.typeName()) {
                    case "tinyint", "smallint", "mediumint", "int", "bigint" ->
                        new SplitColumn(name, quoted, true, true, text, number);
                    case "decimal" -> new SplitColumn(name, quoted, true, false, text, number);
                    // These sort by one thing and compare by another: labels, two-digit years, or rounded digits.
                    case "enum", "set", "bit", "year" ->
                        new SplitColumn(name, "cast(" + quoted + " as unsigned)", false, false, text, number);
                    case "float", "double" ->
                        new SplitColumn(
                                name,
                                "(" + quoted + " * 1e0)",
                                false,
                                false,
                                text,
                                value -> number.apply(value.contains("e") ? value : value + "e0"));
                    case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> ofText(column, quoted);
                    case "binary", "varbinary" ->
                        new SplitColumn(
                                name,
                                quoted,
                                true,
                                false,
                                value -> "hex(" + value + ")",
                                value -> "x'" + checked(HEX, value) + "'");
                    case "timestamp" -> ofTimestamp(name, quoted, zone);
                    case "date", "datetime" ->
                        new SplitColumn(name, quoted, true, false, MySqlOrder::realDate, SQL::literal);
                    case "time" ->
                        new SplitColumn(
                                name,
                                quoted,
                                true,
                                false,
                                text,
                                value -> "cast(" + SQL.literal(value) + " as time(6))");
                    case "uuid", "inet4", "inet6" -> new SplitColumn(name, quoted, true, false, text, SQL::literal);
                    default -> null;
                });
    }

    /** Bounds and positions are in UTC, whatever zone the session compares in. */
    private static SplitColumn ofTimestamp(String name, String quoted, SessionZone zone) {
        return switch (zone) {
            case UTC -> new SplitColumn(name, quoted, true, false, MySqlOrder::realDate, SQL::literal);
            case FIXED ->
                new SplitColumn(
                        name,
                        quoted,
                        true,
                        false,
                        value -> realDate("convert_tz(" + value + ", @@time_zone, '+00:00')"),
                        value -> "convert_tz(" + SQL.literal(value) + ", '+00:00', @@time_zone)");
            case SHIFTING ->
                new SplitColumn(name, MySqlDialect.inUtc(quoted), false, false, MySqlOrder::realDate, SQL::literal);
        };
    }

    /** An index holds a CHAR padded with spaces, which a NO PAD collation orders differently from the value itself. */
    private static SplitColumn ofText(MySqlColumn column, String quoted) {
        boolean indexable =
                !(column.typeName().equals("char") && column.collation().matches(".*_(nopad|0900)_.*"));
        return new SplitColumn(
                column.name(),
                indexable ? quoted : "concat(" + quoted + ")",
                indexable,
                false,
                value -> exactText(value, column.charset()),
                SQL::literal);
    }

    private static String exactText(String value, String charset) {
        return "if(cast(convert(convert(%1$s using utf8mb4) using %2$s) as binary) = cast(%1$s as binary), %1$s, null)"
                .formatted(value, SQL.quote(charset));
    }

    /** Servers differ in what they make of a constant that is not in the calendar. */
    private static String realDate(String value) {
        return "if(year(%1$s) > 0 and day(%1$s) between 1 and day(last_day(%1$s)), concat(%1$s), null)"
                .formatted(value);
    }

    private static String checked(Pattern form, String value) {
        if (!form.matcher(value).matches()) {
            throw LandfallException.failed("A split's stored bound does not fit its column's type.");
        }
        return value;
    }
}
