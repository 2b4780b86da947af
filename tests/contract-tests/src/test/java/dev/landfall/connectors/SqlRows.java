package dev.landfall.connectors;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.contract.memory.SampleTable;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts sample tables into a database with plain JDBC, so that no code of the connectors has a part in it. */
enum SqlRows {
    POSTGRES,
    MARIADB,
    H2;

    /** The database's name for a type, if it has one. */
    Optional<String> spelling(DataType type) {
        boolean postgres = this == POSTGRES;
        return Optional.ofNullable(
                switch (type.kind()) {
                    case BOOLEAN -> "boolean";
                    case INT16 -> "smallint";
                    case INT32 -> "integer";
                    case INT64 -> "bigint";
                    case DECIMAL -> type.bounded() || postgres ? type.toString() : null;
                    case FLOAT32 -> this == MARIADB ? "float" : "real";
                    case FLOAT64 -> "double precision";
                    case CHAR, VARCHAR -> type.toString();
                    case TEXT -> this == MARIADB ? "longtext" : "varchar";
                    case DATE -> "date";
                    case TIME -> "time(6)";
                    case LOCAL_DATETIME -> this == MARIADB ? "datetime(6)" : "timestamp(6)";
                    case INSTANT -> this == MARIADB ? null : "timestamp(6) with time zone";
                    case BYTES -> this == MARIADB ? "longblob" : "bytea";
                    case UUID -> "uuid";
                    case BITS -> postgres ? "bit(" + type.size() + ")" : null;
                    case JSON, JSONB, INTERVAL, NATIVE -> postgres ? type.toString() : null;
                    case ARRAY, STRUCT, MAP -> null;
                });
    }

    boolean canHold(DataType type, String value) {
        if (spelling(type).isEmpty()) {
            return false;
        } else if (this == POSTGRES) {
            return !value.contains("\0");
        }
        boolean beyondSql =
                !type.kind().isText() && value.matches("(?i)NaN|-?infinity|-0\\.0|.* BC|\\d{5}-.*|24:00:00");
        // MariaDB refuses the text of the largest FLOAT, and H2 measures text in UTF-16.
        return !beyondSql && !value.equals(this == MARIADB ? "3.4028235E38" : "😀😀😀😀");
    }

    void seed(String url, SampleTable table) throws SQLException {
        List<Column> columns = table.schema().columns();
        execute(
                url,
                "create table if not exists %s (%s, primary key (id))"
                        .formatted(
                                table.name(),
                                columns.stream()
                                        .map(column -> column.name() + " "
                                                + spelling(column.type()).orElseThrow())
                                        .collect(joining(", "))));
        try (Connection connection = connect(url);
                PreparedStatement insert = connection.prepareStatement("insert into %s values (%s)"
                        .formatted(
                                table.name(),
                                columns.stream().map(column -> "?").collect(joining(", "))))) {
            for (Map<String, String> row : table.rows()) {
                for (int i = 0; i < columns.size(); i++) {
                    set(
                            insert,
                            i + 1,
                            columns.get(i).type().kind(),
                            row.get(columns.get(i).name()));
                }
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private void set(PreparedStatement insert, int index, TypeKind kind, String text) throws SQLException {
        if (this == POSTGRES) {
            insert.setObject(index, text, Types.OTHER);
        } else if (text != null && kind == TypeKind.BYTES) {
            insert.setBytes(index, HexFormat.of().parseHex(text.substring(2)));
        } else if (text != null && kind == TypeKind.BOOLEAN) {
            insert.setBoolean(index, Boolean.parseBoolean(text));
        } else {
            insert.setString(index, text);
        }
    }

    void execute(String url, String... statements) throws SQLException {
        try (Connection connection = connect(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    private Connection connect(String url) throws SQLException {
        if (this == H2) {
            return DriverManager.getConnection(url);
        }
        Endpoint endpoint = Endpoint.parse(Endpoint.Role.SOURCE, url);
        URI address = URI.create(endpoint.url());
        return DriverManager.getConnection(
                "jdbc:%s://%s%s"
                        .formatted(
                                this == POSTGRES ? "postgresql" : "mariadb",
                                address.getAuthority().replaceFirst(".*@", ""),
                                address.getPath()),
                address.getUserInfo(),
                endpoint.password());
    }
}
