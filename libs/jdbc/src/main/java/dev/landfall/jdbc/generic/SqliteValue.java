package dev.landfall.jdbc.generic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import tools.jackson.core.io.NumberOutput;

/** Takes a value in the class that SQLite stored it in, and then judges whether the column's type holds it. */
record SqliteValue(DataType type) implements ValueCopy {
    private static final Pattern ZONED = Pattern.compile(".*:\\d\\d[\\d.,]* ?(Z|[+-][\\d:]+)");

    @Override
    public void copy(ResultSet row, int column, RowBatchBuilder batch) throws SQLException {
        Object value = row.getObject(column);
        if (value == null) {
            batch.putNull();
        } else if (value instanceof byte[] blob) {
            if (type.kind() == TypeKind.BYTES) {
                batch.putBytes(blob);
            } else {
                refuse("\\x" + HexFormat.of().formatHex(blob), "is a blob", batch);
            }
        } else if (value instanceof Number number) {
            putNumber(number, batch);
        } else {
            putText(value.toString(), row, column, batch);
        }
    }

    private void putNumber(Number number, RowBatchBuilder batch) {
        boolean real = number instanceof Double;
        TypeKind kind = type.kind();
        if (real && kind == TypeKind.FLOAT64) {
            batch.putDouble(number.doubleValue());
            return;
        } else if (!real && kind == TypeKind.INT64) {
            batch.putLong(number.longValue());
            return;
        }
        String text = real ? NumberOutput.toString(number.doubleValue(), true) : number.toString();
        if (kind == TypeKind.BOOLEAN && (text.equals("0") || text.equals("1"))) {
            batch.putBoolean(text.equals("1"));
        } else if (kind == TypeKind.BYTES || kind.family() == TypeKind.Family.DATE) {
            refuse(text, "is a number", batch);
        } else {
            ValueParser.put(batch, type, text);
        }
    }

    private void putText(String text, ResultSet row, int column, RowBatchBuilder batch) throws SQLException {
        TypeKind kind = type.kind();
        // The driver puts U+FFFD for bytes that are not UTF-8.
        byte[] stored = text.indexOf('\uFFFD') < 0 ? text.getBytes(UTF_8) : row.getBytes(column);
        if (kind == TypeKind.BYTES) {
            batch.putBytes(stored);
        } else if (text.indexOf('\uFFFD') >= 0 && !Arrays.equals(stored, text.getBytes(UTF_8))) {
            batch.putUnreadable(stored, "The text has bytes that are not UTF-8.");
        } else if (kind == TypeKind.TEXT) {
            batch.putBytes(stored);
        } else if (kind.family() == TypeKind.Family.LONG || kind.family() == TypeKind.Family.DOUBLE) {
            refuse(text, "is text", batch);
        } else if (kind != TypeKind.INSTANT && ZONED.matcher(text).matches()) {
            refuse(text, "has a time zone", batch);
        } else {
            ValueParser.put(batch, type, text);
        }
    }

    private void refuse(String text, String predicate, RowBatchBuilder batch) {
        batch.putUnreadable(text.getBytes(UTF_8), "Not a valid " + type + ": the value " + predicate + ".");
    }
}
