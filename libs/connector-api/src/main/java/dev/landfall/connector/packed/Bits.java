package dev.landfall.connector.packed;

import dev.landfall.connector.schema.DataType;
import java.nio.ByteBuffer;

/** Converts bit strings. As a number, one is unsigned, with its last bit counting 1. */
public final class Bits {
    private Bits() {}

    public static void checkCount(DataType type, int count) {
        if (type.bounded() && count != type.size()) {
            throw new UnfitValueException("has " + count + " bits");
        }
    }

    public static long toLong(byte[] data, int at) {
        int count = Packed.getInt(data, at);
        long value = 0;
        for (int i = 0; i < count; i++) {
            value = (value << 1) | ((data[at + Integer.BYTES + i / 8] >> (7 - i % 8)) & 1);
            if (value < 0) {
                throw UnfitValueException.outOfRange();
            }
        }
        return value;
    }

    public static void put(DataType type, long value, PackedWriter out) {
        String digits = Long.toBinaryString(value);
        if (value < 0 || (type.bounded() && digits.length() > type.size())) {
            throw UnfitValueException.outOfRange();
        }
        put(type, type.bounded() ? "0".repeat(type.size() - digits.length()) + digits : digits, out);
    }

    public static void put(DataType type, String digits, PackedWriter out) {
        byte[] packed = ByteBuffer.allocate(Integer.BYTES + (digits.length() + 7) / 8)
                .putInt(digits.length())
                .array();
        for (int i = 0; i < digits.length(); i++) {
            if (digits.charAt(i) == '1') {
                packed[Integer.BYTES + i / 8] |= (byte) (0x80 >> (i % 8));
            } else if (digits.charAt(i) != '0') {
                throw new UnfitValueException("is not made of 0 and 1");
            }
        }
        checkCount(type, digits.length());
        out.putBytes(packed);
    }
}
