package dev.landfall.reader.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.core.row.RowBatchBuilder;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.TypeKind;
import java.nio.ByteBuffer;
import java.sql.SQLException;

/**
 * Packs one column of a result. The server's text is parsed here, since the drivers' own dates and decimals cost an
 * object each and bend what they cannot hold.
 *
 * @param index the column's place in the result, from 1
 * @param lossIndex the place of the value's own bytes, which are NULL unless its text lost something; or 0
 */
record ValueReader(DataType type, int index, int lossIndex) {
    void read(ResultRows row, RowBatchBuilder batch) throws SQLException {
        TypeKind kind = type.kind();
        if (kind == TypeKind.INT32 || kind == TypeKind.INT64 || kind == TypeKind.INT16) {
            long value = row.integer(index);
            if (value == 0 && row.wasNull()) {
                batch.putNull();
            } else if (kind == TypeKind.INT64) {
                batch.putLong(value);
            } else if (kind == TypeKind.INT32 && value == (int) value) {
                batch.putInt((int) value);
            } else if (value == (short) value) {
                batch.putShort((short) value);
            } else {
                // A view's column can be declared narrower than what it computes.
                batch.putUnreadable(Long.toString(value).getBytes(US_ASCII), "The value does not fit " + type + ".");
            }
            return;
        }
        byte[] value = row.bytes(index);
        byte[] original = lossIndex == 0 ? null : row.bytes(lossIndex);
        if (original != null) {
            batch.putUnreadable(original, "The text has bytes that its character set does not map to Unicode.");
        } else if (value == null) {
            batch.putNull();
        } else {
            put(value, batch);
        }
    }

    private void put(byte[] value, RowBatchBuilder batch) {
        switch (type.kind()) {
            case DECIMAL -> batch.putDecimal(value);
            case DATE -> TimeText.putDate(value, batch);
            case LOCAL_DATETIME, INSTANT -> TimeText.putDateTime(value, batch);
            case INTERVAL -> TimeText.putDuration(value, batch);
            case FLOAT32 -> batch.putFloat((float) Double.parseDouble(new String(value, US_ASCII)));
            case FLOAT64 -> batch.putDouble(Double.parseDouble(new String(value, US_ASCII)));
            case BITS -> putBits(Long.parseUnsignedLong(new String(value, US_ASCII)), batch);
            case JSONB -> batch.putJsonb(value);
            default -> batch.putBytes(value);
        }
    }

    private void putBits(long bits, RowBatchBuilder batch) {
        int count = type.size();
        byte[] packed = ByteBuffer.allocate(Integer.BYTES + Long.BYTES)
                .putInt(count)
                .putLong(bits << (Long.SIZE - count))
                .array();
        batch.putBytes(packed, 0, Integer.BYTES + (count + 7) / 8);
    }
}
