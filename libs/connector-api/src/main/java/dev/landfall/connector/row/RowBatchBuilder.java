package dev.landfall.connector.row;

import dev.landfall.connector.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Packs rows into batches of a bounded size in bytes. For each row call {@link #beginRow}, then one {@code put} for each
 * column in order, then {@link #endRow}. One builder serves a whole read and numbers its rows. Not thread-safe.
 */
public final class RowBatchBuilder {
    /** A batch is full once it has this many bytes; a single larger row makes a batch of its own size. */
    public static final int BATCH_BYTES = 256 * 1024;

    private static final int FIRST_BYTES = 8 * 1024;
    private static final int SLACK = 8 * 1024;

    private final TableSchema schema;
    private final int width;
    private byte[] data = new byte[FIRST_BYTES];
    private int[] offsets = new int[65];
    private long[] positions = new long[64];
    private int end;
    private int rows;
    private int zeroDates;

    private List<Reject> rejects = new ArrayList<>();
    private int rejectBytes;

    private long position;
    private int field;
    private int rowZeroDates;
    private final Map<Integer, byte[]> unreadable = new HashMap<>();
    private @Nullable String faultColumn;
    private String fault = "";

    public RowBatchBuilder(TableSchema schema) {
        this.schema = schema;
        this.width = schema.columns().size();
    }

    public void beginRow() {
        beginRow(position + 1);
    }

    /** Begins a row that keeps the position it had in another batch. */
    public void beginRow(long rowPosition) {
        position = rowPosition;
        field = 0;
        rowZeroDates = 0;
        reserve(Short.BYTES);
        Packed.setShort(data, end, width);
        end += Short.BYTES;
    }

    /** That of the current row. */
    public long position() {
        return position;
    }

    /** Puts a place before the reason why the current row is a reject, if it is one. */
    public void locateFault(Supplier<String> place) {
        if (!unreadable.isEmpty()) {
            fault = place.get() + fault;
        }
    }

    /** Puts all values of a batch's first row. */
    public void putFields(RowBatch from) {
        putFields(
                from.data(),
                Short.BYTES,
                from.offset(1),
                from.schema().columns().size());
    }

    /** Puts so many values, which lie packed between two places. */
    public void putFields(byte[] packed, int from, int to, int count) {
        reserve(to - from);
        System.arraycopy(packed, from, data, end, to - from);
        end += to - from;
        field += count;
    }

    public void putNull() {
        putLength(Packed.NULL, 0);
    }

    /** Puts NULL for a date that its source spells with zeros alone, and counts it. */
    public void putZeroDate() {
        rowZeroDates++;
        putNull();
    }

    /** Stands in for a value that its type cannot hold. The row becomes a reject, with the value as it came. */
    public void putUnreadable(byte[] raw, String reason) {
        if (unreadable.isEmpty()) {
            faultColumn = schema.columns().get(field).name();
            fault = reason;
        }
        unreadable.put(field, raw);
        putNull();
    }

    public void putBoolean(boolean value) {
        putLength(1, 1);
        data[end++] = (byte) (value ? 1 : 0);
    }

    public void putShort(short value) {
        putLength(Short.BYTES, Short.BYTES);
        Packed.setShort(data, end, value);
        end += Short.BYTES;
    }

    public void putInt(int value) {
        putLength(Integer.BYTES, Integer.BYTES);
        Packed.setInt(data, end, value);
        end += Integer.BYTES;
    }

    public void putLong(long value) {
        putLength(Long.BYTES, Long.BYTES);
        Packed.setLong(data, end, value);
        end += Long.BYTES;
    }

    public void putFloat(float value) {
        putInt(Float.floatToRawIntBits(value));
    }

    public void putDouble(double value) {
        putLong(Double.doubleToRawLongBits(value));
    }

    /** Puts a decimal spelt {@code [-]digits[.digits]}. */
    public void putDecimal(byte[] ascii) {
        putDecimal(ascii, 0, ascii.length, 0);
    }

    /** Likewise from a part of a buffer, and shown with at least so many digits after the point. */
    public void putDecimal(byte[] ascii, int from, int to, int leastScale) {
        putLength(0, PackedDecimal.maxSize(to - from));
        int size = PackedDecimal.pack(ascii, from, to, data, end);
        Packed.setShort(data, end + 6, Math.max(leastScale, Packed.getShort(data, end + 6)));
        Packed.setInt(data, end - Integer.BYTES, size);
        end += size;
    }

    /** Puts a decimal that is NaN or infinite, as the given double is. */
    public void putNonFiniteDecimal(double value) {
        int sign = Double.isNaN(value)
                ? PackedDecimal.NAN
                : value > 0 ? PackedDecimal.INFINITY : PackedDecimal.MINUS_INFINITY;
        putLong((long) sign << Short.SIZE);
    }

    public void putInterval(int months, int days, long micros) {
        putLength(16, 16);
        Packed.setLong(data, end, micros);
        Packed.setInt(data, end + 8, days);
        Packed.setInt(data, end + 12, months);
        end += 16;
    }

    /** Puts a value that is already in its kind's layout, such as bytes or UTF-8. */
    public void putBytes(byte[] value) {
        putBytes(value, 0, value.length);
    }

    public void putBytes(byte[] value, int from, int length) {
        putLength(length, length);
        System.arraycopy(value, from, data, end, length);
        end += length;
    }

    public void putJsonb(byte[] utf8) {
        putLength(utf8.length + 1, utf8.length + 1);
        data[end++] = 1;
        System.arraycopy(utf8, 0, data, end, utf8.length);
        end += utf8.length;
    }

    public void endRow() {
        if (field != width) {
            throw new IllegalStateException("A row of " + schema.path() + " has " + field + " of " + width + " values");
        }
        if (unreadable.isEmpty()) {
            zeroDates += rowZeroDates;
            keepRow();
        } else {
            Fields fields = new Fields(data, offsets[rows]);
            rejectRow(Reject.of(schema, fields, unreadable, position, faultColumn, fault));
        }
    }

    /** Ends the current row, however far it got, as this reject. */
    public void rejectRow(Reject reject) {
        unreadable.clear();
        end = offsets[rows];
        rejects.add(reject);
        rejectBytes += reject.size();
    }

    /** Adds a whole row that is already packed. */
    public void addRow(byte[] packed, int from, int length) {
        position++;
        reserve(length);
        System.arraycopy(packed, from, data, end, length);
        end += length;
        keepRow();
    }

    /** Adds one of another batch's good rows. */
    public void addRow(RowBatch from, int row) {
        addRow(from.data(), from.offset(row), from.offset(row + 1) - from.offset(row));
    }

    public boolean isFull() {
        return end + rejectBytes >= BATCH_BYTES;
    }

    public boolean isEmpty() {
        return rows == 0 && rejects.isEmpty();
    }

    /** Hands over the rows so far, and starts the next batch. */
    public RowBatch build() {
        RowBatch batch = new RowBatch(schema, data, offsets, positions, rows, rejects, zeroDates);
        data = new byte[isFull() ? BATCH_BYTES + SLACK : 0];
        offsets = new int[offsets.length];
        positions = new long[positions.length];
        rejects = new ArrayList<>();
        empty();
        return batch;
    }

    /** Like {@link #build}, for a few rows at a time: the batch takes no more memory than they do. */
    public RowBatch buildSmall() {
        RowBatch batch = new RowBatch(
                schema,
                Arrays.copyOf(data, end),
                Arrays.copyOf(offsets, rows + 1),
                Arrays.copyOf(positions, rows),
                rows,
                List.copyOf(rejects),
                zeroDates);
        rejects.clear();
        if (isFull()) {
            data = new byte[FIRST_BYTES];
        }
        empty();
        return batch;
    }

    private void empty() {
        end = 0;
        rows = 0;
        zeroDates = 0;
        rejectBytes = 0;
    }

    private void keepRow() {
        if (rows == positions.length) {
            positions = Arrays.copyOf(positions, rows * 2);
            offsets = Arrays.copyOf(offsets, rows * 2 + 1);
        }
        positions[rows++] = position;
        offsets[rows] = end;
    }

    private void putLength(int length, int room) {
        reserve(Integer.BYTES + room);
        Packed.setInt(data, end, length);
        end += Integer.BYTES;
        field++;
    }

    /** Makes room for so many more bytes at once. */
    public void reserve(int bytes) {
        if (bytes > data.length - end) {
            int needed = Math.addExact(end, bytes);
            // Growing by an eighth keeps a row of many large values linear, without doubling a single one.
            int spare = needed < BATCH_BYTES ? needed : Math.max(SLACK, needed / 8);
            data = Arrays.copyOf(data, Math.addExact(needed, spare));
        }
    }
}
