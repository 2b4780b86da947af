package dev.landfall.jdbc.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.mysql.cj.jdbc.JdbcConnection;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.jdbc.connection.ServerAddress;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.query.QueryColumns;
import dev.landfall.jdbc.query.UserSql;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A user's SELECT, which is read like a view of that name. */
public record MySqlQuery(TablePath name, String select) {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final int DATETIME_WIDTH = "yyyy-mm-dd hh:mm:ss.".length();
    private static final int TIME_WIDTH = "-hhh:mm:ss.".length();
    private static final int MAX_FRACTION = 6;

    /** The types that a result passes off as CHAR, with the width that each has there; 0 for any. */
    private static final Map<String, Integer> DISGUISED =
            Map.of("enum", 0, "set", 0, "uuid", 36, "inet4", 15, "inet6", 39);

    /** @param table where in this database the column comes from; empty if it is computed or from elsewhere */
    private record Origin(String label, String table, String column) {}

    public static MySqlQuery of(TablePath name, String typed) {
        return new MySqlQuery(name, UserSql.MYSQL.select(typed));
    }

    /** The SQL that follows FROM. */
    public String from() {
        return "(" + select + ") as " + SQL.quote(name.name());
    }

    /** Reads no row. In a transaction, the query's tables then stay as they are until that ends. */
    public MySqlTable describe(Session session) {
        List<Origin> origins = origins(session);
        QueryColumns.requireNames(origins.stream().map(Origin::label).toList(), select);
        String none = "select * from " + from() + " limit 0";
        List<String> spellings = spellings(session, none);
        if (origins.size() != spellings.size()) {
            throw LandfallException.usage(
                    "The server does not tell the columns of --query. Wrap it in: select * from (...) q.");
        }
        List<String> collations = collations(session, none, origins);
        List<MySqlColumn> columns = new ArrayList<>();
        for (int i = 0; i < origins.size(); i++) {
            String declared = undisguised(session, origins.get(i), spellings.get(i));
            String collation = declared.matches("(?s)(char|varchar|enum|set)\\(.*|.*text") ? collations.get(i) : "";
            columns.add(new MySqlColumn(
                    new Column(origins.get(i).label(), MySqlTypes.parse(declared), declared, true, null, null),
                    MySqlTypes.name(declared),
                    collation.replaceFirst("_.*", ""),
                    collation));
        }
        TableSchema schema =
                new TableSchema(name, columns.stream().map(MySqlColumn::model).toList(), List.of(), null);
        return new MySqlTable(schema, columns, true, false, false);
    }

    /** The server prepares the query as it was typed, and does not run it. */
    private List<Origin> origins(Session session) {
        ServerAddress address = session.database().address();
        try (PreparedStatement statement = MySqlDialect.isConnectorJ(address.scheme())
                ? session.connection().unwrap(JdbcConnection.class).serverPrepareStatement(select)
                : session.connection().prepareStatement(select)) {
            ResultSetMetaData result = statement.getMetaData();
            List<Origin> origins = new ArrayList<>();
            for (int i = 1; result != null && i <= result.getColumnCount(); i++) {
                boolean here = address.database().equals(result.getCatalogName(i));
                origins.add(new Origin(
                        result.getColumnLabel(i),
                        here ? requireNonNullElse(result.getTableName(i), "") : "",
                        result.getColumnName(i)));
            }
            return origins;
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }

    private static List<String> spellings(Session session, String none) {
        try (Statement statement = session.connection().createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSetMetaData result = statement.executeQuery(none).getMetaData();
            List<String> spellings = new ArrayList<>();
            for (int i = 1; i <= result.getColumnCount(); i++) {
                spellings.add(spelling(result, i, MySqlDialect.isMariadb(session.connection())));
            }
            return spellings;
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }

    /** A column's type as the catalog would spell it, from either driver's account. */
    private static String spelling(ResultSetMetaData result, int column, boolean mariadb) throws SQLException {
        String reported = result.getColumnTypeName(column).toLowerCase(Locale.ROOT);
        String type = MySqlTypes.name(reported);
        int size = result.getPrecision(column);
        return switch (type) {
            case "integer" -> reported.replace("integer", "int");
            case "boolean" -> "tinyint";
            case "decimal" ->
                "decimal(%s,%s)".formatted(Math.max(size, result.getScale(column)), result.getScale(column));
            case "char", "varchar", "binary", "varbinary", "bit" -> type + "(" + size + ")";
            case "datetime", "timestamp" -> type + "(" + fraction(result, column, DATETIME_WIDTH) + ")";
            case "time" -> type + "(" + fraction(result, column, TIME_WIDTH) + ")";
            // MariaDB's JSON is text, and here as through a view it stays so.
            case "json" -> mariadb ? "longtext" : type;
            default -> reported;
        };
    }

    /** Connector/J gives a time's digits after the second only as part of its width. */
    private static int fraction(ResultSetMetaData result, int column, int width) throws SQLException {
        return Math.min(MAX_FRACTION, Math.max(result.getScale(column), result.getPrecision(column) - width));
    }

    /** The result has them all in the session's character set, so the server is asked about a row of NULLs. */
    private static List<String> collations(Session session, String none, List<Origin> origins) {
        String list = origins.stream()
                .map(origin -> "collation(q." + SQL.quote(origin.label()) + ")")
                .collect(joining(", "));
        return session.query("select %s from (select 1) one left join (%s) q on true".formatted(list, none), row -> {
                    List<String> collations = new ArrayList<>();
                    for (int i = 1; i <= origins.size(); i++) {
                        collations.add(row.getString(i));
                    }
                    return collations;
                })
                .get(0);
    }

    private static String undisguised(Session session, Origin origin, String spelling) {
        if (origin.table().isEmpty() || !spelling.startsWith("char(")) {
            return spelling;
        }
        return session.first(
                        "select column_type from information_schema.columns where table_schema = database() and table_name = ? and column_name = ?",
                        row -> row.getString(1),
                        origin.table(),
                        origin.column())
                .filter(declared -> {
                    Integer width = DISGUISED.get(MySqlTypes.name(declared));
                    return width != null && (width == 0 || spelling.equals("char(" + width + ")"));
                })
                .orElse(spelling);
    }
}
