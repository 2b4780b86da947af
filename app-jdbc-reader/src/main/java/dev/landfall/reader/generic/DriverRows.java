package dev.landfall.reader.generic;

import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.generic.DriverCursor;
import dev.landfall.jdbc.generic.DriverTable;
import dev.landfall.jdbc.generic.OptionalFeature;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that meet some conditions.
 *
 * @param order what follows ORDER BY, or empty
 * @param bound the value of the one parameter, if a condition has one
 */
record DriverRows(
        DriverTable table,
        boolean stored,
        List<String> conditions,
        String order,
        @Nullable Bound bound) {
    record Bound(DriverCursor column, BigDecimal value) {}

    DriverRows where(String condition) {
        return new DriverRows(
                table,
                stored,
                Stream.concat(conditions.stream(), Stream.of(condition)).toList(),
                order,
                bound);
    }

    /** Those at or past the value, and those that have none. */
    DriverRows from(DriverCursor column, BigDecimal value) {
        DriverRows narrowed = where("(%1$s >= ? or %1$s is null)".formatted(column.compared()));
        return new DriverRows(table, stored, narrowed.conditions, order, new Bound(column, value));
    }

    DriverRows orderedBy(String expressions) {
        return new DriverRows(table, stored, conditions, expressions, bound);
    }

    /** A query runs as it was typed if it can, since some databases allow less within a FROM. */
    String all() {
        return stored || clauses().isEmpty() ? table.select() + clauses() : select("*");
    }

    String select(String expressions) {
        return "select " + expressions + " from " + table.from() + clauses();
    }

    /**
     * Runs SQL made of these rows. Closing the connection closes the result.
     *
     * @param limit the most rows wanted, or 0 for all; a driver may give more
     */
    ResultSet run(Connection connection, String sql, int limit) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        OptionalFeature.attempt(() -> statement.setMaxRows(limit));
        int fetched = fetchSize(connection);
        OptionalFeature.attempt(() -> statement.setFetchSize(limit > 0 ? Math.min(limit, fetched) : fetched));
        if (bound != null) {
            bound.column().bind(statement, bound.value());
        }
        return statement.executeQuery();
    }

    /** Few rows at a time where each may be large. Connector/J streams only when asked in its own way. */
    private int fetchSize(Connection connection) throws SQLException {
        if (connection.getMetaData().getDriverName().startsWith("MySQL Connector")) {
            return Integer.MIN_VALUE;
        }
        Set<TypeKind> large = EnumSet.of(TypeKind.BYTES, TypeKind.TEXT, TypeKind.JSON);
        return table.schema().columns().stream()
                        .anyMatch(column -> large.contains(column.type().kind()))
                ? 32
                : 1000;
    }

    private String clauses() {
        return (conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions))
                + (order.isEmpty() ? "" : " order by " + order);
    }
}
