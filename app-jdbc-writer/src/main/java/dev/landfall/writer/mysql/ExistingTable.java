package dev.landfall.writer.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.writer.TableDesign;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table of the target as it is now.
 *
 * @param collations of the columns that hold text
 * @param generated the columns that the server computes
 * @param invisible the columns that {@code SELECT *} leaves out
 * @param rowId the name of its {@link RowId}, which the schema leaves out; null if it has none
 */
record ExistingTable(
        TableSchema schema,
        TableDefinition definition,
        Map<String, String> collations,
        List<String> generated,
        List<String> invisible,
        @Nullable String rowId) {
    private static final String OF_TABLE = " where table_schema = ? and table_name = ?";

    private record Described(Column column, @Nullable String collation, boolean generated, String extra) {
        boolean has(String attribute) {
            return extra.contains(attribute);
        }
    }

    static Optional<ExistingTable> find(Session session, TablePath path, StoredTypes types) {
        record Head(String kind, @Nullable String engine, String comment) {}
        return session.first(
                        "select table_type, engine, table_comment from information_schema.tables" + OF_TABLE,
                        row -> new Head(row.getString(1), row.getString(2), row.getString(3)),
                        path.schema(),
                        path.name())
                .map(head -> {
                    if (!head.kind().matches("BASE TABLE|SYSTEM VERSIONED")) {
                        throw TableDesign.notATable(path);
                    }
                    if (!"InnoDB".equals(head.engine())) {
                        throw LandfallException.usage(
                                "%s is a %s table, which cannot change in one transaction with the ledger. Run in the target: ALTER TABLE %s ENGINE=InnoDB;"
                                        .formatted(path, head.engine(), MySqlDialect.INSTANCE.quote(path)));
                    }
                    return describe(session, path, head.comment(), types);
                });
    }

    private static ExistingTable describe(Session session, TablePath path, String comment, StoredTypes types) {
        TableDefinition definition = TableDefinition.of(session, path);
        List<Described> columns = session.query(
                "select column_name, column_type, is_nullable, column_default, column_comment, collation_name,"
                        + " generation_expression <> '', lower(extra) from information_schema.columns" + OF_TABLE
                        + " order by ordinal_position",
                row -> {
                    String name = row.getString(1);
                    boolean json = row.getString(2).equals("longtext")
                            && definition.column(name).orElse("").endsWith(jsonCheck(name));
                    Column column = new Column(
                            name,
                            DataType.of(TypeKind.TEXT),
                            "",
                            row.getString(3).equals("YES"),
                            "NULL".equals(row.getString(4)) ? null : row.getString(4),
                            row.getString(5).isEmpty() ? null : row.getString(5));
                    return new Described(
                            types.typed(column, SqlType.of(json ? "json" : row.getString(2))),
                            row.getString(6),
                            row.getBoolean(7),
                            requireNonNullElse(row.getString(8), ""));
                },
                path.schema(),
                path.name());
        Map<String, String> collations = new HashMap<>();
        columns.forEach(each -> collations.put(each.column().name(), requireNonNullElse(each.collation(), "")));
        List<String> generated = columns.stream()
                .filter(Described::generated)
                .map(each -> each.column().name())
                .toList();
        // Versioning adds the end of a row's life to the key.
        List<String> key = session
                .texts(
                        "select column_name from information_schema.statistics" + OF_TABLE
                                + " and index_name = 'PRIMARY' order by seq_in_index",
                        path.schema(),
                        path.name())
                .stream()
                .filter(column -> collations.containsKey(column)
                        && !definition.column(column).orElse("").contains(" AS ROW END"))
                .toList();
        TableSchema schema = new TableSchema(
                path, columns.stream().map(Described::column).toList(), key, comment.isEmpty() ? null : comment);
        List<String> invisible = columns.stream()
                .filter(each -> each.has("invisible"))
                .map(each -> each.column().name())
                .toList();
        String rowId = columns.stream()
                .filter(each -> isRowId(each, schema))
                .map(each -> each.column().name())
                .findFirst()
                .orElse(null);
        TableSchema modelled = rowId == null
                ? schema
                : schema.withKey(List.of())
                        .withColumns(schema.columns().stream()
                                .filter(column -> !column.name().equals(rowId))
                                .toList());
        return new ExistingTable(modelled, definition, collations, generated, invisible, rowId);
    }

    /** In a table that a user made, a generated key is a column like any other, which a source may fill. */
    private static boolean isRowId(Described described, TableSchema table) {
        String name = described.column().name();
        return (name.equals(RowId.NAME) || name.equals(RowId.GENERATED_NAME))
                && described.has("invisible")
                && described.has("auto_increment")
                && table.key().equals(List.of(name))
                && ControlColumns.presentIn(table);
    }

    /** Whether it has no primary key of any kind. */
    boolean lacksPrimaryKey() {
        return schema.key().isEmpty() && rowId == null;
    }

    /** MariaDB's JSON is a LONGTEXT with this check. */
    static String jsonCheck(String column) {
        return " CHECK (json_valid(" + MySqlDialect.INSTANCE.quote(column) + "))";
    }

    /** Empty unless the column holds text. */
    String collation(String column) {
        return collations.getOrDefault(column, "");
    }
}
