package dev.landfall.reader.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.nio.ByteBuffer;

/**
 * Packs one column of a result. The server's text is parsed here, since the drivers' own dates and decimals cost an
 * object each and bend what they cannot hold.
 *
 * @param lossy whether the value comes after its own bytes, which are NULL unless its text lost something
 */
record ValueReader(DataType type, boolean lossy) {
    void read(TextRow row, RowBatchBuilder batch) {
        if (lossy && row.next()) {
            batch.putUnreadable(row.bytes(), "The text has bytes that its character set does not map to Unicode.");
            row.next();
        } else if (row.next()) {
            put(row, batch);
        } else {
            batch.putNull();
        }
    }

    private void put(TextRow row, RowBatchBuilder batch) {
        switch (type.kind()) {
            case INT64 -> batch.putLong(row.integer());
            case INT32, INT16 -> putNarrow(row.integer(), batch);
            case DECIMAL -> batch.putDecimal(row.packet(), row.from(), row.to(), 0);
            case DATE -> TimeText.putDate(row.packet(), row.from(), row.to(), batch);
            case LOCAL_DATETIME, INSTANT -> TimeText.putDateTime(row.packet(), row.from(), row.to(), batch);
            case INTERVAL -> TimeText.putDuration(row.packet(), row.from(), row.to(), batch);
            case FLOAT32 -> batch.putFloat((float) Double.parseDouble(row.ascii()));
            case FLOAT64 -> batch.putDouble(Double.parseDouble(row.ascii()));
            case BITS -> putBits(Long.parseUnsignedLong(row.ascii()), batch);
            case JSONB -> batch.putJsonb(row.bytes());
            default -> batch.putBytes(row.packet(), row.from(), row.to() - row.from());
        }
    }

    private void putNarrow(long value, RowBatchBuilder batch) {
        if (type.kind() == TypeKind.INT32 && value == (int) value) {
            batch.putInt((int) value);
        } else if (value == (short) value) {
            batch.putShort((short) value);
        } else {
            // A view's column can be declared narrower than what it computes.
            batch.putUnreadable(Long.toString(value).getBytes(US_ASCII), "The value does not fit " + type + ".");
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
