package dev.landfall.connector.convert;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.connector.row.Packed;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import java.nio.ByteBuffer;

/** Checks and packs decimals. Packed ones are judged from their base-10,000 digits, with no object made. */
final class Decimals {
    private static final int MAX_WHOLE_DIGITS = 131_072;
    private static final int MAX_SCALE = 16_383;
    private static final int HEADER = 8;
    private static final int BASE = 10_000;
    private static final int GROUPS_IN_LONG = 5;
    private static final int NEGATIVE = 0x4000;
    private static final int NAN = 0xC000;

    private Decimals() {}

    static void check(DataType type, byte[] data, int at) {
        int sign = sign(data, at);
        if (sign > NAN) {
            checkInfinity(type);
        }
        int first = 0;
        int last = count(data, at) - 1;
        while (first <= last && group(data, at, first) == 0) {
            first++;
        }
        while (first <= last && group(data, at, last) == 0) {
            last--;
        }
        if (first > last) {
            return;
        }
        int weight = Packed.getShort(data, at + 2);
        int wholeDigits = 4 * (weight - first);
        for (int leading = group(data, at, first); leading > 0; leading /= 10) {
            wholeDigits++;
        }
        int scale = 4 * (last - weight);
        for (int trailing = group(data, at, last); trailing % 10 == 0; trailing /= 10) {
            scale--;
        }
        checkDigits(type, wholeDigits, scale);
    }

    static long toLong(byte[] data, int at) {
        int sign = sign(data, at);
        if (sign >= NAN) {
            throw new UnfitValueException("is not finite");
        }
        int count = count(data, at);
        int weight = Packed.getShort(data, at + 2);
        for (int i = Math.max(0, weight + 1); i < count; i++) {
            if (group(data, at, i) != 0) {
                throw new UnfitValueException("has a fraction");
            }
        }
        try {
            // Summed below zero, where a long reaches one further.
            long sum = 0;
            for (int i = 0; i <= weight; i++) {
                sum = Math.subtractExact(Math.multiplyExact(sum, BASE), i < count ? group(data, at, i) : 0);
            }
            return sign == NEGATIVE ? sum : Math.negateExact(sum);
        } catch (ArithmeticException e) {
            throw UnfitValueException.outOfRange();
        }
    }

    /** Room for any long as a decimal. */
    static ByteBuffer scratch() {
        return ByteBuffer.allocate(HEADER + Short.BYTES * GROUPS_IN_LONG);
    }

    static void put(DataType type, long value, ByteBuffer scratch, RowBatchBuilder out) {
        int end = scratch.capacity();
        int first = end;
        int groups = 0;
        for (long rest = value; rest != 0; rest /= BASE, groups++) {
            short group = (short) Math.abs(rest % BASE);
            if (group != 0 || first < end) {
                first -= Short.BYTES;
                scratch.putShort(first, group);
            }
        }
        int at = first - HEADER;
        scratch.putShort(at, (short) ((end - first) / Short.BYTES))
                .putShort(at + 2, (short) Math.max(0, groups - 1))
                .putShort(at + 4, (short) (value < 0 ? NEGATIVE : 0))
                .putShort(at + 6, (short) Math.max(0, type.scale()));
        check(type, scratch.array(), scratch.arrayOffset() + at);
        out.putBytes(scratch.array(), scratch.arrayOffset() + at, end - at);
    }

    static void put(DataType type, String text, RowBatchBuilder out) {
        Double nonFinite = Numeral.nonFinite(text);
        if (nonFinite != null) {
            if (nonFinite.isInfinite()) {
                checkInfinity(type);
            }
            out.putNonFiniteDecimal(nonFinite);
            return;
        }
        Numeral number = Numeral.parse(text);
        if (!number.isZero()) {
            checkDigits(type, number.wholeDigits(), -number.exponent());
        }
        long scale = type.bounded() ? type.scale() : Math.min(number.writtenScale(), MAX_SCALE);
        out.putDecimal(number.plain((int) Math.max(0, scale)).getBytes(US_ASCII));
    }

    private static void checkDigits(DataType type, long wholeDigits, long scale) {
        if (wholeDigits > (type.bounded() ? type.size() - type.scale() : MAX_WHOLE_DIGITS)) {
            throw UnfitValueException.outOfRange();
        }
        if (scale > (type.bounded() ? type.scale() : MAX_SCALE)) {
            throw new UnfitValueException("would be rounded");
        }
    }

    private static void checkInfinity(DataType type) {
        if (type.bounded()) {
            throw new UnfitValueException("is infinite");
        }
    }

    private static int count(byte[] data, int at) {
        return Short.toUnsignedInt(Packed.getShort(data, at));
    }

    private static int sign(byte[] data, int at) {
        return Short.toUnsignedInt(Packed.getShort(data, at + 4));
    }

    private static int group(byte[] data, int at, int index) {
        return Packed.getShort(data, at + HEADER + Short.BYTES * index);
    }
}
