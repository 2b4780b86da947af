package dev.landfall.jdbc.generic;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.SourceTable;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What any driver says of its database's tables. */
public final class StandardCatalog {
    private static final Pattern SYSTEM_SCHEMAS =
            Pattern.compile("(?i)information_schema|pg_catalog|sys|system|sys(ibm|cat|stat|tools)|_landfall");
    private static final Pattern USUAL_SCHEMAS = Pattern.compile("PUBLIC|dbo|APP");

    private final Connection connection;

    /** A table, with its schema as the database spells it; null where it has none. */
    public record Listed(SourceTable table, @Nullable String schema) {}

    public StandardCatalog(Connection connection) {
        this.connection = connection;
    }

    /** A database's usual schema is listed as {@code public}, which the names in the ODS leave out. */
    public List<Listed> tables() throws SQLException {
        List<Listed> found = new ArrayList<>();
        try (ResultSet row = connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
            while (row.next()) {
                String schema = row.getString("TABLE_SCHEM");
                TablePath path = new TablePath(requireNonNullElse(schema, ""), row.getString("TABLE_NAME"));
                String type = String.valueOf(row.getString("TABLE_TYPE")).toUpperCase(Locale.ROOT);
                boolean table = type.matches("((BASE|LOG|MEMORY) )?TABLE");
                if ((table || type.matches("(MATERIALIZED )?VIEW|(FOREIGN|PARTITIONED|EXTERNAL|REMOTE)[ _]TABLE"))
                        && !SYSTEM_SCHEMAS.matcher(path.schema()).matches()
                        && !path.name().startsWith("_landfall_")) {
                    found.add(new Listed(
                            new SourceTable(path, table ? SourceTable.Kind.TABLE : SourceTable.Kind.VIEW), schema));
                }
            }
        }
        boolean ambiguous = found.stream()
                        .map(listed -> listed.table().path().schema())
                        .filter(schema -> schema.equals("public")
                                || USUAL_SCHEMAS.matcher(schema).matches())
                        .distinct()
                        .count()
                > 1;
        return found.stream()
                .map(listed -> ambiguous ? listed : inPublic(listed))
                .sorted(Comparator.comparing(listed -> listed.table().path()))
                .toList();
    }

    private static Listed inPublic(Listed listed) {
        TablePath path = listed.table().path();
        return USUAL_SCHEMAS.matcher(path.schema()).matches()
                ? new Listed(
                        new SourceTable(
                                new TablePath("public", path.name()),
                                listed.table().kind()),
                        listed.schema())
                : listed;
    }

    /**
     * Names come from the catalog, and types from the query that will read them.
     *
     * @param unlisted columns that the driver's catalog leaves out
     */
    DriverTable describe(@Nullable String schema, TablePath path, List<String> unlisted) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        List<Column> listed = new ArrayList<>();
        try (ResultSet row = database.getColumns(connection.getCatalog(), pattern(schema), pattern(path.name()), "%")) {
            while (row.next()) {
                if (Objects.equals(row.getString("TABLE_SCHEM"), schema)
                        && path.name().equals(row.getString("TABLE_NAME"))) {
                    listed.add(listedColumn(row));
                }
            }
        }
        if (listed.isEmpty()) {
            throw LandfallException.usage("The source shows this login no column of " + path + ".");
        }
        unlisted.forEach(name -> listed.add(Column.of(name, DataType.of(TypeKind.TEXT))));
        Map<Integer, String> key = new TreeMap<>();
        try (ResultSet row = database.getPrimaryKeys(connection.getCatalog(), schema, path.name())) {
            while (row.next()) {
                String name = row.getString("COLUMN_NAME");
                key.put(row.getInt("KEY_SEQ"), name);
            }
        } catch (SQLFeatureNotSupportedException | UnsupportedOperationException e) {
            // Its database has no keys.
        }
        Quotes quotes = Quotes.of(connection);
        DriverTable untyped = DriverTable.ofTable(
                new TableSchema(path, listed, List.copyOf(key.values()), null),
                (schema == null || schema.isEmpty() ? "" : quotes.name(schema) + ".") + quotes.name(path.name()),
                quotes);
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(untyped.select() + " where 1 = 0")) {
            List<Column> columns = new ArrayList<>();
            for (Column column : listed) {
                DataType type = StandardTypes.of(none.getMetaData(), columns.size() + 1);
                columns.add(new Column(
                        column.name(),
                        type,
                        unlisted.contains(column.name())
                                ? none.getMetaData().getColumnTypeName(columns.size() + 1)
                                : column.declaredType(),
                        column.nullable(),
                        column.defaultValue(),
                        column.comment()));
            }
            return new DriverTable(untyped.schema().withColumns(columns), untyped.from(), untyped.select());
        }
    }

    /** Some drivers allow a row's values to be fetched only from left to right. */
    private static Column listedColumn(ResultSet row) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        String declared = String.valueOf(row.getString("TYPE_NAME"));
        boolean nullable = row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls;
        String comment = row.getString("REMARKS");
        return new Column(
                name,
                DataType.of(TypeKind.TEXT),
                declared,
                nullable,
                row.getString("COLUMN_DEF"),
                comment == null || comment.isEmpty() ? null : comment);
    }

    /** Drivers disagree on escaping, so a backslash becomes a wildcard and the rows are compared afterwards. */
    private static @Nullable String pattern(@Nullable String name) {
        return name == null ? null : name.replace('\\', '_');
    }
}
