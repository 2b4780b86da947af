package dev.landfall.connector.packed;

import dev.landfall.connector.schema.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Packs values one after another into a growing buffer. These methods check nothing, so each is only for the type that
 * it names. Not thread-safe.
 */
public class PackedWriter {
    /** Smaller buffers double when they grow. */
    private static final int DOUBLING_BYTES = 256 * 1024;

    private static final int LEAST_GROWTH = 8 * 1024;

    protected byte[] data;
    protected int end;

    /** How many values have been put into the innermost open value, or else into the row. */
    protected int field;

    /** The nested values that are open, from the outermost. Those past {@link #depth} are kept to be used again. */
    private final List<OpenValue> open = new ArrayList<>();

    private int depth;

    private static final class OpenValue {
        DataType type;
        int start;
        int outerField;

        OpenValue(DataType type) {
            this.type = type;
        }
    }

    /** A place to which the writer can go back. */
    record Mark(int end, int field, int depth) {}

    public PackedWriter(int capacity) {
        this.data = new byte[capacity];
    }

    public final void putNull() {
        putLength(Packed.NULL, 0);
    }

    /** Puts a BOOLEAN. */
    public final void putBoolean(boolean value) {
        putLength(1, 1);
        data[end++] = (byte) (value ? 1 : 0);
    }

    /** Puts an INT16. */
    public final void putShort(short value) {
        putLength(Short.BYTES, Short.BYTES);
        Packed.setShort(data, end, value);
        end += Short.BYTES;
    }

    /** Puts an INT32. */
    public final void putInt(int value) {
        putLength(Integer.BYTES, Integer.BYTES);
        Packed.setInt(data, end, value);
        end += Integer.BYTES;
    }

    /** Puts an INT64. */
    public final void putLong(long value) {
        putLength(Long.BYTES, Long.BYTES);
        Packed.setLong(data, end, value);
        end += Long.BYTES;
    }

    /** Puts a FLOAT32. */
    public final void putFloat(float value) {
        putInt(Float.floatToRawIntBits(value));
    }

    /** Puts a FLOAT64. */
    public final void putDouble(double value) {
        putLong(Double.doubleToRawLongBits(value));
    }

    /** Puts a DECIMAL that is spelt {@code [-]digits[.digits]}. */
    public final void putDecimal(byte[] ascii) {
        putDecimal(ascii, 0, ascii.length, 0);
    }

    /** Puts a DECIMAL from a part of a buffer. It will be shown with at least so many digits after the point. */
    public final void putDecimal(byte[] ascii, int from, int to, int leastScale) {
        putLength(0, PackedDecimal.maxSize(to - from));
        int size = PackedDecimal.pack(ascii, from, to, data, end);
        Packed.setShort(data, end + 6, Math.max(leastScale, Packed.getShort(data, end + 6)));
        Packed.setInt(data, end - Integer.BYTES, size);
        end += size;
    }

    /** Puts a DECIMAL that is NaN or infinite, as the given double is. */
    public final void putNonFiniteDecimal(double value) {
        int sign = Double.isNaN(value)
                ? PackedDecimal.NAN
                : value > 0 ? PackedDecimal.INFINITY : PackedDecimal.MINUS_INFINITY;
        putLong((long) sign << Short.SIZE);
    }

    /** Puts an INTERVAL. */
    public final void putInterval(int months, int days, long micros) {
        putLength(16, 16);
        Packed.setLong(data, end, micros);
        Packed.setInt(data, end + 8, days);
        Packed.setInt(data, end + 12, months);
        end += 16;
    }

    /** Puts BYTES, the UTF-8 of a TEXT, or any other value that is already in its type's layout. */
    public final void putBytes(byte[] value) {
        putBytes(value, 0, value.length);
    }

    public final void putBytes(byte[] value, int from, int length) {
        putLength(length, length);
        System.arraycopy(value, from, data, end, length);
        end += length;
    }

    /** Puts a JSONB. */
    public final void putJsonb(byte[] utf8) {
        putJsonb(utf8, 0, utf8.length);
    }

    final void putJsonb(byte[] utf8, int from, int length) {
        putLength(length + 1, length + 1);
        data[end++] = 1;
        System.arraycopy(utf8, from, data, end, length);
        end += length;
    }

    /** Puts so many values, which lie packed between two places. */
    public final void putFields(byte[] packed, int from, int to, int count) {
        reserve(to - from);
        System.arraycopy(packed, from, data, end, to - from);
        end += to - from;
        field += count;
    }

    /** Makes room for so many more bytes at once. */
    public final void reserve(int bytes) {
        if (bytes > data.length - end) {
            int needed = Math.addExact(end, bytes);
            // Growing by an eighth keeps a row of many large values linear, without doubling a single one.
            int spare = needed < DOUBLING_BYTES ? needed : Math.max(LEAST_GROWTH, needed / 8);
            data = Arrays.copyOf(data, Math.addExact(needed, spare));
        }
    }

    /** Begins a nested value, whose members are put next. */
    protected final void open(DataType type) {
        putLength(0, Integer.BYTES);
        if (depth == open.size()) {
            open.add(new OpenValue(type));
        }
        OpenValue value = open.get(depth++);
        value.type = type;
        value.start = end;
        value.outerField = field;
        end += Integer.BYTES;
        field = 0;
    }

    /**
     * Ends the innermost open value, and returns where it starts.
     *
     * @throws IllegalStateException if a struct lacks a field, or a map's last key lacks its value
     */
    protected final int close() {
        OpenValue value = open.get(--depth);
        if (!NestedValues.isComplete(value.type, field)) {
            throw new IllegalStateException("A " + value.type + " was given " + field + " values");
        }
        Packed.setInt(data, value.start - Integer.BYTES, end - value.start);
        Packed.setInt(data, value.start, field);
        field = value.outerField;
        return value.start;
    }

    /** The type of the innermost open value, or null if none is open. */
    protected final @Nullable DataType openType() {
        return depth == 0 ? null : open.get(depth - 1).type;
    }

    /** Forgets the values that are still open, when their row is given up. */
    protected final void abandonOpenValues() {
        depth = 0;
    }

    /** Puts a member that its type cannot hold. Only {@link NestedJson} can read a value that has such a member. */
    protected final void putRawMember(byte[] text) {
        putLength(NestedValues.RAW - text.length, text.length);
        System.arraycopy(text, 0, data, end, text.length);
        end += text.length;
    }

    final Mark mark() {
        return new Mark(end, field, depth);
    }

    final void reset(Mark mark) {
        end = mark.end();
        field = mark.field();
        depth = mark.depth();
    }

    private void putLength(int length, int room) {
        reserve(Integer.BYTES + room);
        Packed.setInt(data, end, length);
        end += Integer.BYTES;
        field++;
    }
}
