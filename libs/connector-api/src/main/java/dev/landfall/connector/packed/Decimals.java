package dev.landfall.connector.packed;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.connector.schema.DataType;
import java.nio.ByteBuffer;

/** Checks and packs decimals. Packed ones are judged from their base-10,000 digits, with no object made. */
public final class Decimals {
    private static final int MAX_WHOLE_DIGITS = 131_072;
    private static final int MAX_SCALE = 16_383;
    private static final int HEADER = 8;
    private static final int BASE = 10_000;
    private static final int GROUPS_IN_LONG = 5;
    private static final int NEGATIVE = 0x4000;
    private static final int NAN = 0xC000;

    private static final int MAX_UNSCALED_SCALE = 38;
    private static final long[] POWERS_OF_TEN = {1, 10, 100, 1000};

    /** The size of the scratch array that {@link #putUnscaled} needs. */
    public static final int UNSCALED_CHARACTERS = MAX_UNSCALED_SCALE + "-0.".length();

    private Decimals() {}

    /** NaN or an infinity, or 0 for a finite decimal. */
    public static double nonFinite(byte[] data, int at) {
        return switch (sign(data, at)) {
            case NAN -> Double.NaN;
            case PackedDecimal.INFINITY -> Double.POSITIVE_INFINITY;
            case PackedDecimal.MINUS_INFINITY -> Double.NEGATIVE_INFINITY;
            default -> 0;
        };
    }

    /** A finite decimal times ten to the power of the scale. Throws an {@link ArithmeticException} if that is no long. */
    public static long unscaled(byte[] data, int at, int scale) {
        int count = count(data, at);
        // Summed below zero, where a long reaches one further. The sum still lacks this power of ten.
        long sum = 0;
        int power = 4 * (Packed.getShort(data, at + 2) + 1) + scale;
        for (int i = 0; i < count; i++) {
            int taken = Math.max(0, Math.min(power, 4));
            long dropped = taken == 0 ? BASE : POWERS_OF_TEN[4 - taken];
            if (group(data, at, i) % dropped != 0) {
                throw new ArithmeticException("The decimal has more digits after the point than its type");
            }
            sum = Math.subtractExact(Math.multiplyExact(sum, BASE / dropped), group(data, at, i) / dropped);
            power -= taken;
        }
        for (; power > 0 && sum != 0; power--) {
            sum = Math.multiplyExact(sum, 10);
        }
        return sign(data, at) == NEGATIVE ? sum : Math.negateExact(sum);
    }

    /** Puts a decimal with no object made, if it plainly fits. Otherwise this puts nothing, and returns false. */
    public static boolean putUnscaled(DataType type, long unscaled, int scale, byte[] scratch, PackedWriter out) {
        if (scale < 0 || scale > (type.bounded() ? Math.min(type.scale(), MAX_UNSCALED_SCALE) : MAX_UNSCALED_SCALE)) {
            return false;
        }
        int first = scratch.length;
        int significant = 0;
        long rest = unscaled;
        for (int place = 0; rest != 0 || place <= scale; place++, rest /= 10) {
            if (place == scale && scale > 0) {
                scratch[--first] = '.';
            }
            scratch[--first] = (byte) ('0' + Math.abs(rest % 10));
            significant += rest == 0 ? 0 : 1;
        }
        if (type.bounded() && significant - scale > type.size() - type.scale()) {
            return false;
        }
        if (unscaled < 0) {
            scratch[--first] = '-';
        }
        out.putDecimal(scratch, first, scratch.length, type.scale());
        return true;
    }

    public static void check(DataType type, byte[] data, int at) {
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

    public static long toLong(byte[] data, int at) {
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
    public static ByteBuffer scratch() {
        return ByteBuffer.allocate(HEADER + Short.BYTES * GROUPS_IN_LONG);
    }

    public static void put(DataType type, long value, ByteBuffer scratch, PackedWriter out) {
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

    public static void put(DataType type, String text, PackedWriter out) {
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
