package dev.landfall.parquet;

import dev.landfall.connector.row.ByteSlice;
import dev.landfall.connector.row.ValueGetters;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.Arrays;
import org.apache.parquet.format.Type;

/** Writes values that are not nested in the plain encoding of their {@link StoredTypes stored types}. */
final class ValueEncoders {
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private ValueEncoders() {}

    /** Writes a value that is not NULL, or throws {@link Unstorable}. */
    @FunctionalInterface
    interface Encoder {
        void write(ValueGetters values, int index, ByteSink out);
    }

    /** A value that its Parquet type cannot hold. It has no stack trace, since a table may raise millions. */
    static final class Unstorable extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Unstorable(String reason) {
            super(reason, null, false, false);
        }
    }

    static Encoder of(DataType type, Leaf leaf) {
        if (leaf.type() == Type.BYTE_ARRAY) {
            return type.kind() == TypeKind.BYTES
                    ? (values, index, out) -> writeWithLength(values.getBytes(index), out)
                    : (values, index, out) -> writeWithLength(checkUtf8(values.getUtf8(index)), out);
        }
        return switch (type.kind()) {
            case BOOLEAN -> (values, index, out) -> out.write(values.getBoolean(index) ? 1 : 0);
            case INT16, INT32 -> (values, index, out) -> out.writeInt(values.getInt(index));
            case INT64 -> (values, index, out) -> out.writeLong(values.getLong(index));
            case FLOAT32 -> (values, index, out) -> out.writeInt(Float.floatToRawIntBits(values.getFloat(index)));
            case FLOAT64 -> (values, index, out) -> out.writeLong(Double.doubleToRawLongBits(values.getDouble(index)));
            case DATE ->
                (values, index, out) -> out.writeInt(finite(values, index).getEpochDay(index));
            case TIME -> (values, index, out) -> out.writeLong(values.getMicrosOfDay(index));
            case LOCAL_DATETIME, INSTANT -> ValueEncoders::writeTimestamp;
            case UUID -> (values, index, out) -> write(values.getBytes(index), out);
            case DECIMAL ->
                switch (leaf.type()) {
                    case INT32 ->
                        (values, index, out) ->
                                out.writeInt(Math.toIntExact(unscaled(finite(values, index), index, type.scale())));
                    case INT64 ->
                        (values, index, out) -> out.writeLong(unscaled(finite(values, index), index, type.scale()));
                    default -> new WideDecimal(leaf.width(), type.scale());
                };
            default -> throw new IllegalArgumentException(type + " is not stored as " + leaf.type());
        };
    }

    private static ValueGetters finite(ValueGetters values, int index) {
        if (!values.isFinite(index)) {
            throw new Unstorable("Parquet's %s cannot hold %s."
                    .formatted(
                            switch (values.type(index).kind()) {
                                case DECIMAL -> "decimal";
                                case DATE -> "date";
                                default -> "timestamp";
                            },
                            values.getString(index)));
        }
        return values;
    }

    /** A batch keeps a narrower decimal type of its own where converting it would change no bytes. */
    private static long unscaled(ValueGetters values, int index, int scale) {
        return values.type(index).bounded() && values.type(index).scale() == scale
                ? values.getUnscaledLong(index)
                : values.getDecimal(index).movePointRight(scale).longValueExact();
    }

    private static void writeTimestamp(ValueGetters values, int index, ByteSink out) {
        try {
            out.writeLong(finite(values, index).getEpochMicros(index));
        } catch (ArithmeticException e) {
            throw new Unstorable("Parquet's timestamp ends in the year 294247.");
        }
    }

    private static void writeWithLength(ByteSlice bytes, ByteSink out) {
        out.writeInt(bytes.length());
        write(bytes, out);
    }

    private static void write(ByteSlice bytes, ByteSink out) {
        out.write(bytes.array(), bytes.offset(), bytes.length());
    }

    /** Readers refuse a whole file for one text that is not UTF-8. */
    private static ByteSlice checkUtf8(ByteSlice text) {
        byte[] data = text.array();
        int end = text.offset() + text.length();
        for (int at = text.offset(); at < end; ) {
            if (at + Long.BYTES <= end && (LittleEndian.getLong(data, at) & HIGH_BITS) == 0) {
                at += Long.BYTES;
            } else {
                at += data[at] >= 0 ? 1 : sequenceLength(data, at, end);
            }
        }
        return text;
    }

    private static int sequenceLength(byte[] data, int at, int end) {
        int length = Integer.numberOfLeadingZeros(~data[at] & 0xFF) - (Integer.SIZE - Byte.SIZE);
        boolean sound = length >= 2 && length <= 4 && at + length <= end;
        int point = data[at] & (0x7F >> length);
        for (int i = 1; sound && i < length; i++) {
            sound = (data[at + i] & 0xC0) == 0x80;
            point = point << 6 | (data[at + i] & 0x3F);
        }
        int least = length == 2 ? 0x80 : length == 3 ? 0x800 : Character.MIN_SUPPLEMENTARY_CODE_POINT;
        if (!sound
                || point < least
                || point > Character.MAX_CODE_POINT
                || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
            throw new Unstorable("The text is not UTF-8.");
        }
        return length;
    }

    /** Writes a decimal of more than 18 digits, as a big-endian whole number of a fixed width. */
    private static final class WideDecimal implements Encoder {
        private final int width;
        private final int scale;

        /** Most values of such a column fit in a long. Once one has not, trying again would cost too many exceptions. */
        private boolean large;

        WideDecimal(int width, int scale) {
            this.width = width;
            this.scale = scale;
        }

        @Override
        public void write(ValueGetters values, int index, ByteSink out) {
            finite(values, index);
            int end = out.grow(width) + width;
            if (!large) {
                try {
                    long unscaled = unscaled(values, index, scale);
                    Arrays.fill(out.data(), end - width, end, (byte) (unscaled < 0 ? -1 : 0));
                    LittleEndian.setLong(out.data(), end - Long.BYTES, Long.reverseBytes(unscaled));
                    return;
                } catch (ArithmeticException e) {
                    large = true;
                }
            }
            byte[] unscaled =
                    values.getDecimal(index).setScale(scale).unscaledValue().toByteArray();
            Arrays.fill(out.data(), end - width, end - unscaled.length, (byte) (unscaled[0] < 0 ? -1 : 0));
            System.arraycopy(unscaled, 0, out.data(), end - unscaled.length, unscaled.length);
        }
    }
}
