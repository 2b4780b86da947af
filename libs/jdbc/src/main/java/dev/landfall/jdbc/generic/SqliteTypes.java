package dev.landfall.jdbc.generic;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the types of SQLite's columns: by the declared type, or by the values where that says too little. */
final class SqliteTypes {
    private static final Quotes QUOTES = new Quotes("\"");

    /**
     * The kinds of value that a column can hold. Each is one bit of the answer to the query that inspects the columns.
     */
    private enum Seen {
        INTEGER("typeof(@) = 'integer' and @ between -9007199254740992 and 9007199254740992"),
        LARGE_INTEGER("typeof(@) = 'integer'"),
        REAL("typeof(@) = 'real'"),
        BLOB("typeof(@) = 'blob'"),
        ZONED_TIME("@ glob '????-??-??[ T]??:??*[Z+-]*'"),
        TIME("@ glob '????-??-??[ T]*[1-9]*'"),
        TEXT("@ is not null");

        private final String test;

        Seen(String test) {
            this.test = test;
        }
    }

    private SqliteTypes() {}

    static List<Column> choose(Connection connection, List<Column> declared, String from) throws SQLException {
        List<Column> open =
                declared.stream().filter(column -> settled(column) == null).toList();
        Map<String, Set<Seen>> seen = open.isEmpty() ? Map.of() : inspect(connection, open, from);
        return declared.stream()
                .map(column -> {
                    TypeKind kind = settled(column);
                    if (kind == null) {
                        kind = byValues(spelling(column), requireNonNull(seen.get(column.name())));
                    }
                    return column.readAs(DataType.of(kind));
                })
                .toList();
    }

    private static String spelling(Column column) {
        return column.declaredType().toUpperCase(Locale.ROOT).replaceFirst("\\s*\\(.*", "");
    }

    /** Much as SQLite finds a column's affinity. It enforces no length or precision, so none is kept. */
    private static @Nullable TypeKind settled(Column column) {
        String type = spelling(column);
        if (type.matches(".*INT(EGER|\\d+)?( .*)?") && !type.contains("POINT")) {
            return TypeKind.INT64;
        } else if (type.matches(".*(CHAR|CLOB|TEXT).*")) {
            return TypeKind.TEXT;
        } else if (type.contains("BLOB")) {
            return TypeKind.BYTES;
        } else if (type.matches(".*(REAL|FLOA|DOUB).*")) {
            return TypeKind.FLOAT64;
        } else if (type.matches("NUMERIC|DECIMAL|NUMBER")) {
            return TypeKind.DECIMAL;
        }
        return type.matches("BOOL(EAN)?") ? TypeKind.BOOLEAN : null;
    }

    private static TypeKind byValues(String declared, Set<Seen> seen) {
        if (!seen.isEmpty()
                && EnumSet.of(Seen.INTEGER, Seen.LARGE_INTEGER, Seen.REAL).containsAll(seen)) {
            return !seen.contains(Seen.REAL)
                    ? TypeKind.INT64
                    : seen.contains(Seen.LARGE_INTEGER) ? TypeKind.DECIMAL : TypeKind.FLOAT64;
        } else if (declared.matches("DATE|DATETIME.*|TIMESTAMP.*")) {
            if (seen.contains(Seen.ZONED_TIME) || declared.matches(".*(TZ|WITH TIME ZONE)")) {
                return TypeKind.INSTANT;
            }
            return declared.equals("DATE") && !seen.contains(Seen.TIME) ? TypeKind.DATE : TypeKind.LOCAL_DATETIME;
        } else if (declared.equals("TIME")) {
            return TypeKind.TIME;
        }
        return seen.equals(EnumSet.of(Seen.BLOB)) ? TypeKind.BYTES : TypeKind.TEXT;
    }

    private static Map<String, Set<Seen>> inspect(Connection connection, List<Column> columns, String from)
            throws SQLException {
        String bits = Stream.of(Seen.values())
                .map(kind -> "when " + kind.test + " then " + bit(kind))
                .collect(joining(" ", "sum(distinct case ", " end)"));
        String sql = columns.stream()
                .map(column -> bits.replace("@", QUOTES.name(column.name())))
                .collect(joining(", ", "select ", " from " + from));
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            Map<String, Set<Seen>> seen = new HashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                int found = row.getInt(i + 1);
                seen.put(
                        columns.get(i).name(),
                        Stream.of(Seen.values())
                                .filter(kind -> (found & bit(kind)) != 0)
                                .collect(Collectors.toSet()));
            }
            return seen;
        }
    }

    private static int bit(Seen kind) {
        return 1 << List.of(Seen.values()).indexOf(kind);
    }
}
