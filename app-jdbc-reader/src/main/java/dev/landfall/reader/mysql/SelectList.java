package dev.landfall.reader.mysql;

import dev.landfall.jdbc.mysql.MySqlColumn;
import dev.landfall.jdbc.mysql.MySqlDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Builds the select list under which each column arrives exact, in the form that its {@link ValueReader} expects. */
final class SelectList {
    /** Every byte sequence that these can store converts to UTF-8. */
    private static final Set<String> LOSSLESS = Set.of("", "binary", "utf8", "utf8mb3", "utf8mb4", "latin1");

    /** The server puts a question mark for what it cannot convert, so a loss shows as more of them. */
    private static final String LOSS = """
            if(char_length(replace(convert(%1$s using utf8mb4), '?', '')) <> char_length(replace(%1$s, '?', '')), \
            cast(%1$s as binary), null)""";

    private final boolean utc;
    private final List<String> expressions = new ArrayList<>();

    SelectList(boolean utc) {
        this.utc = utc;
    }

    ValueReader add(MySqlColumn column) {
        String name = MySqlDialect.INSTANCE.quote(column.name());
        boolean lossy = !LOSSLESS.contains(column.charset());
        if (lossy) {
            expressions.add(LOSS.formatted(name));
        }
        expressions.add(expression(column, name));
        return new ValueReader(column.model().type(), lossy);
    }

    String sql() {
        return String.join(", ", expressions);
    }

    private String expression(MySqlColumn column, String name) {
        return switch (column.kind()) {
            case INT16 -> column.typeName().equals("year") ? name + " + 0" : name;
            // A FLOAT's own text has six digits, and that of a DOUBLE(M,D) has D decimals.
            case FLOAT32, FLOAT64 -> name + " * 1e0";

            case INSTANT -> utc ? name : MySqlDialect.inUtc(name);
            case BITS -> "cast(" + name + " as unsigned)";
            case UUID -> "unhex(replace(" + name + ", '-', ''))";
            case JSONB, NATIVE -> "convert(" + name + " using utf8mb4)";
            case BYTES -> column.typeName().equals("vector") ? "cast(" + name + " as binary)" : name;
            default -> name;
        };
    }
}
