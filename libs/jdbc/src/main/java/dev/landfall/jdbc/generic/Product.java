package dev.landfall.jdbc.generic;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.Widening;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What JDBC leaves to each database. The defaults rely on the standard alone. */
public interface Product {
    static Product of(String url) {
        String lower = url.toLowerCase(Locale.ROOT);
        return switch (lower.replaceFirst("(?s)^jdbc:([^:]*).*", "$1")) {
            case "postgresql" -> new Pgjdbc();
            case "sqlite" -> new Sqlite();
            case "h2" -> new H2();
            case "clickhouse", "ch" -> new ClickHouse();
            default -> new Product() {};
        };
    }

    /** The driver's properties, apart from the login. */
    default Properties properties(String url) {
        return new Properties();
    }

    default void prepare(Connection connection) throws SQLException {
        OptionalFeature.attempt(() -> connection.setReadOnly(true));
    }

    /** Fails if the server would hide rows from a query in silence. The query gives no row. */
    default void refuseRowSecurity(DriverLogin login, String select) {}

    default String loginAdvice() {
        return "Check the URL, --source-user and the password.";
    }

    /** Whether an error that the standard's classes and states do not mark so is worth trying again. */
    default boolean isTransient(SQLException error) {
        return false;
    }

    default Location locate(Connection connection, String url) throws SQLException {
        return Location.ofServer(url, connection.getCatalog());
    }

    /** A table's columns and key. The schema is null where the database has none. */
    default DriverTable describe(Connection connection, @Nullable String schema, TablePath path) throws SQLException {
        return new StandardCatalog(connection).describe(schema, path, List.of());
    }

    /** The columns of a query's result, given the driver's account of them. */
    default List<Column> columns(Connection connection, ResultSetMetaData result, String from) throws SQLException {
        return StandardTypes.columns(result);
    }

    /** How to read each column of a result, once it has proved to have the types that were described. */
    default Optional<List<ValueCopy>> copies(ResultSetMetaData result, List<Column> columns) throws SQLException {
        List<ValueCopy> copies = new ArrayList<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            DataType type = StandardTypes.of(result, i);
            if (i > columns.size()
                    || !Widening.holds(columns.get(i - 1).type(), type)
                    || columns.get(i - 1).type().kind() != type.kind()) {
                return Optional.empty();
            }
            copies.add(StandardValues.copy(columns.get(i - 1).type(), result.getColumnType(i)));
        }
        return copies.size() == columns.size() ? Optional.of(copies) : Optional.empty();
    }

    default DriverCursor cursor(Column column, String quoted) {
        return new DriverCursor(quoted, quoted, column.type().kind(), false);
    }

    /** Whether rows commit in the order in which they were written, so that none can turn up behind a cursor. */
    default boolean commitsInOrder() {
        return false;
    }

    /** Whether a second connection can see rows that are written but not yet committed. */
    default boolean showsUncommitted(DatabaseMetaData database) throws SQLException {
        return database.supportsTransactionIsolationLevel(Connection.TRANSACTION_READ_UNCOMMITTED);
    }
}
