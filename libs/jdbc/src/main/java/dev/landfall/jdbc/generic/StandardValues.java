package dev.landfall.jdbc.generic;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads values with the getters that lose nothing. Times come as java.time's, which the JVM's zone does not touch. */
final class StandardValues {
    private static final Pattern INTEGER = Pattern.compile("-?\\d+");

    private StandardValues() {}

    @FunctionalInterface
    private interface Getter {
        @Nullable
        Object get(ResultSet row, int column) throws SQLException;
    }

    static ValueCopy copy(DataType type, int sqlType) {
        return switch (type.kind()) {
            case BOOLEAN -> parsed(type, StandardValues::truth);
            case INT16, INT32, INT64 -> (row, column, batch) -> putInteger(type, row, column, batch);
            case FLOAT32 -> StandardValues::putFloat;
            case FLOAT64 -> StandardValues::putDouble;
            case DECIMAL -> parsed(type, ResultSet::getBigDecimal);
            case DATE -> parsed(type, (row, column) -> row.getObject(column, LocalDate.class));
            // A LocalTime would wrap 24:00:00, and the longer spans that some databases call times.
            case TIME -> parsed(type, ResultSet::getString);
            case LOCAL_DATETIME -> parsed(type, (row, column) -> row.getObject(column, LocalDateTime.class));
            case INSTANT -> parsed(type, (row, column) -> row.getObject(column, OffsetDateTime.class));
            case BYTES ->
                (row, column, batch) ->
                        putBytes(sqlType == Types.BLOB ? blob(row, column) : row.getBytes(column), batch);
            default ->
                sqlType == Types.CLOB || sqlType == Types.NCLOB
                        ? (row, column, batch) -> ValueParser.put(batch, type, clob(row, column))
                        : (row, column, batch) -> ValueParser.put(batch, type, row.getString(column));
        };
    }

    /** Where the Java type cannot hold a value, such as NaN or a day off the calendar, the driver's text decides. */
    private static ValueCopy parsed(DataType type, Getter getter) {
        return (row, column, batch) -> {
            Object value;
            try {
                value = getter.get(row, column);
            } catch (SQLDataException | SQLFeatureNotSupportedException | DateTimeException e) {
                value = null;
            }
            ValueParser.put(batch, type, value == null ? row.getString(column) : value.toString());
        };
    }

    private static @Nullable String truth(ResultSet row, int column) throws SQLException {
        String text = row.getString(column);
        if (text != null && INTEGER.matcher(text).matches()) {
            return text.equals("1") ? "true" : text.equals("0") ? "false" : text;
        }
        return text == null ? null : Boolean.toString(row.getBoolean(column));
    }

    private static void putInteger(DataType type, ResultSet row, int column, RowBatchBuilder batch)
            throws SQLException {
        long value = row.getLong(column);
        if (row.wasNull()) {
            batch.putNull();
        } else if (type.kind() == TypeKind.INT64) {
            batch.putLong(value);
        } else if (type.kind() == TypeKind.INT32 && value == (int) value) {
            batch.putInt((int) value);
        } else {
            ValueParser.put(batch, type, Long.toString(value));
        }
    }

    private static void putFloat(ResultSet row, int column, RowBatchBuilder batch) throws SQLException {
        float value = row.getFloat(column);
        if (row.wasNull()) {
            batch.putNull();
        } else {
            batch.putFloat(value);
        }
    }

    private static void putDouble(ResultSet row, int column, RowBatchBuilder batch) throws SQLException {
        double value = row.getDouble(column);
        if (row.wasNull()) {
            batch.putNull();
        } else {
            batch.putDouble(value);
        }
    }

    private static void putBytes(byte @Nullable [] value, RowBatchBuilder batch) {
        if (value == null) {
            batch.putNull();
        } else {
            batch.putBytes(value);
        }
    }

    private static byte @Nullable [] blob(ResultSet row, int column) throws SQLException {
        try (InputStream bytes = row.getBinaryStream(column)) {
            return bytes == null ? null : bytes.readAllBytes();
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }

    private static @Nullable String clob(ResultSet row, int column) throws SQLException {
        try (Reader characters = row.getCharacterStream(column)) {
            if (characters == null) {
                return null;
            }
            StringWriter text = new StringWriter();
            characters.transferTo(text);
            return text.toString();
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), e);
        }
    }
}
