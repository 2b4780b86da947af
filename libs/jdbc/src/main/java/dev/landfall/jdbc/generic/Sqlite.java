package dev.landfall.jdbc.generic;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** SQLite, whose declared types bind no value, and whose driver would coerce any value to the type asked for. */
final class Sqlite implements Product {
    private static final Quotes QUOTES = new Quotes("\"");
    private static final String OPEN_READONLY = "1";
    private static final Set<Integer> BUSY_OR_LOCKED = Set.of(5, 6);

    /** Hidden columns of the first kind are a virtual table's arguments; the other kinds are generated. */
    private static final String COLUMNS =
            "select name, type, \"notnull\", dflt_value, pk from pragma_table_xinfo(?) where hidden <> 1 order by cid";

    @Override
    public Properties properties(String url) {
        Properties properties = new Properties();
        properties.setProperty("open_mode", OPEN_READONLY);
        return properties;
    }

    @Override
    public String loginAdvice() {
        return "Check that the file exists, can be read, and is a SQLite database.";
    }

    @Override
    public boolean isTransient(SQLException error) {
        return BUSY_OR_LOCKED.contains(error.getErrorCode());
    }

    @Override
    public Location locate(Connection connection, String url) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select file from pragma_database_list where name = 'main'")) {
            row.next();
            String file = row.getString(1);
            if (file.isEmpty()) {
                throw LandfallException.usage("The source's URL names no file. Write it like jdbc:sqlite:shop.db.");
            }
            return Location.ofFile("sqlite", Path.of(file));
        }
    }

    @Override
    public DriverTable describe(Connection connection, @Nullable String schema, TablePath path) throws SQLException {
        List<Column> declared = new ArrayList<>();
        Map<Integer, String> key = new TreeMap<>();
        try (PreparedStatement statement = connection.prepareStatement(COLUMNS)) {
            statement.setString(1, path.name());
            try (ResultSet row = statement.executeQuery()) {
                while (row.next()) {
                    declared.add(new Column(
                            row.getString(1),
                            DataType.of(TypeKind.TEXT),
                            row.getString(2),
                            !row.getBoolean(3),
                            row.getString(4),
                            null));
                    if (row.getInt(5) > 0) {
                        key.put(row.getInt(5), row.getString(1));
                    }
                }
            }
        }
        if (declared.isEmpty()) {
            throw LandfallException.usage("The source has no table " + path + ".");
        }
        String from = QUOTES.name(path.name());
        List<Column> columns = SqliteTypes.choose(connection, declared, from);
        // SQLite takes a name in double quotes for a string once its column is gone, unless the name is qualified.
        String list = columns.stream()
                .map(column -> from + "." + QUOTES.name(column.name()))
                .collect(joining(", "));
        return new DriverTable(
                new TableSchema(path, columns, List.copyOf(key.values()), null),
                from,
                "select " + list + " from " + from);
    }

    /** The driver calls a column with no declared type NUMERIC, so that name tells nothing here. */
    @Override
    public List<Column> columns(Connection connection, ResultSetMetaData result, String from) throws SQLException {
        List<Column> declared = new ArrayList<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            String type = result.getColumnTypeName(i);
            boolean known = !requireNonNullElse(result.getTableName(i), "").isEmpty()
                    && (!type.equals("NUMERIC")
                            || isDeclared(connection, result.getTableName(i), result.getColumnLabel(i)));
            declared.add(new Column(
                    result.getColumnLabel(i), DataType.of(TypeKind.TEXT), known ? type : "", true, null, null));
        }
        return SqliteTypes.choose(connection, declared, from);
    }

    private static boolean isDeclared(Connection connection, String table, String column) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement("select 1 from pragma_table_xinfo(?) where name = ? and type <> ''")) {
            statement.setString(1, table);
            statement.setString(2, column);
            try (ResultSet row = statement.executeQuery()) {
                return row.next();
            }
        }
    }

    @Override
    public Optional<List<ValueCopy>> copies(ResultSetMetaData result, List<Column> columns) throws SQLException {
        List<ValueCopy> copies = new ArrayList<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            if (i > columns.size() || !columns.get(i - 1).name().equalsIgnoreCase(result.getColumnLabel(i))) {
                return Optional.empty();
            }
            copies.add(new SqliteValue(columns.get(i - 1).type()));
        }
        return copies.size() == columns.size() ? Optional.of(copies) : Optional.empty();
    }

    /** Times are compared in one spelling. Text sorts above all numbers, so it must not become a position. */
    @Override
    public DriverCursor cursor(Column column, String quoted) {
        TypeKind kind = column.type().kind();
        if (kind.family() == TypeKind.Family.DATE) {
            String time = "strftime('%Y-%m-%dT%H:%M:%f', " + quoted + ")";
            return new DriverCursor(time, time, kind, true);
        }
        return new DriverCursor(
                quoted, "case when typeof(%1$s) in ('integer', 'real') then %1$s end".formatted(quoted), kind, true);
    }

    /** It has one writer at a time. */
    @Override
    public boolean commitsInOrder() {
        return true;
    }
}
