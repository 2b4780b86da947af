package dev.landfall.jdbc.generic;

import dev.landfall.connector.schema.TablePath;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ClickHouse, where a primary key orders the rows but does not identify them, and may be an expression. */
final class ClickHouse implements Product {
    @Override
    public DriverTable describe(Connection connection, @Nullable String schema, TablePath path) throws SQLException {
        DriverTable table = Product.super.describe(connection, schema, path);
        return new DriverTable(table.schema().withKey(List.of()), table.from(), table.select());
    }
}
