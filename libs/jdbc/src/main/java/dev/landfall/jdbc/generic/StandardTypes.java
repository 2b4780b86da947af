package dev.landfall.jdbc.generic;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The types of {@link Types} as logical types. What has no counterpart is text. */
final class StandardTypes {
    private static final int MAX_PRECISION = 1000;
    private static final int MAX_LENGTH = 1_000_000;

    private StandardTypes() {}

    static List<Column> columns(ResultSetMetaData result) throws SQLException {
        List<Column> columns = new ArrayList<>();
        for (int i = 1; i <= result.getColumnCount(); i++) {
            columns.add(new Column(
                    result.getColumnLabel(i),
                    of(result, i),
                    String.valueOf(result.getColumnTypeName(i)),
                    true,
                    null,
                    null));
        }
        return columns;
    }

    static DataType of(ResultSetMetaData result, int column) throws SQLException {
        String name = String.valueOf(result.getColumnTypeName(column)).toLowerCase(Locale.ROOT);
        // Drivers file these under types that would lose something of them.
        TypeKind byName = switch (name) {
            case "uuid", "uniqueidentifier" -> TypeKind.UUID;
            case "json", "jsonb" -> TypeKind.JSON;
            case "timestamptz", "datetimeoffset", "timestamp with time zone", "timestamp with local time zone" ->
                TypeKind.INSTANT;
            case "timetz" -> TypeKind.TEXT;
            case "decfloat" -> TypeKind.DECIMAL;
            case "year" -> TypeKind.INT16;
            case "binary_float" -> TypeKind.FLOAT32;
            case "binary_double" -> TypeKind.FLOAT64;
            default -> null;
        };
        if (byName != null) {
            return DataType.of(byName);
        }
        int size = result.getPrecision(column);
        return switch (result.getColumnType(column)) {
            case Types.BOOLEAN -> DataType.of(TypeKind.BOOLEAN);
            case Types.BIT -> DataType.of(size <= 1 ? TypeKind.BOOLEAN : TypeKind.TEXT);
            case Types.TINYINT -> DataType.of(TypeKind.INT16);
            case Types.SMALLINT -> DataType.of(result.isSigned(column) ? TypeKind.INT16 : TypeKind.INT32);
            case Types.INTEGER -> DataType.of(result.isSigned(column) ? TypeKind.INT32 : TypeKind.INT64);
            case Types.BIGINT -> result.isSigned(column) ? DataType.of(TypeKind.INT64) : DataType.decimal(20, 0);
            case Types.NUMERIC, Types.DECIMAL -> decimal(size, result.getScale(column));
            case Types.REAL -> DataType.of(TypeKind.FLOAT32);
            case Types.FLOAT, Types.DOUBLE -> DataType.of(name.equals("money") ? TypeKind.TEXT : TypeKind.FLOAT64);
            // A CHAR keeps whatever padding its driver hands over.
            case Types.CHAR, Types.NCHAR, Types.VARCHAR, Types.NVARCHAR ->
                size > 0 && size <= MAX_LENGTH ? DataType.of(TypeKind.VARCHAR, size) : DataType.of(TypeKind.TEXT);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB, Types.JAVA_OBJECT ->
                DataType.of(TypeKind.BYTES);
            case Types.DATE -> DataType.of(TypeKind.DATE);
            case Types.TIME -> DataType.of(TypeKind.TIME);
            case Types.TIMESTAMP -> DataType.of(TypeKind.LOCAL_DATETIME);
            case Types.TIMESTAMP_WITH_TIMEZONE -> DataType.of(TypeKind.INSTANT);
            default -> DataType.of(TypeKind.TEXT);
        };
    }

    /** Drivers report a missing precision as zero or as their maximum, and a floating scale as a negative one. */
    private static DataType decimal(int precision, int scale) {
        return precision > 0 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision
                ? DataType.decimal(precision, scale)
                : DataType.of(TypeKind.DECIMAL);
    }
}
