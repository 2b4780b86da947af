package dev.landfall.connector.packed;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.connector.schema.TypeKind;

/** Packs and unpacks {@link TypeKind#DECIMAL} values, straight from and to their digits. */
public final class PackedDecimal {
    private static final int HEADER = 8;
    private static final int NEGATIVE = 0x4000;
    static final int NAN = 0xC000;
    static final int INFINITY = 0xD000;
    static final int MINUS_INFINITY = 0xF000;

    private PackedDecimal() {}

    static int maxSize(int characters) {
        return HEADER + 2 * (characters / 4 + 2);
    }

    /** Packs {@code [-]digits[.digits]} and returns the packed size. */
    static int pack(byte[] ascii, int from, int to, byte[] out, int at) {
        boolean negative = from < to && ascii[from] == '-';
        int first = negative ? from + 1 : from;
        int point = first;
        while (point < to && ascii[point] != '.') {
            point++;
        }
        int weight = (point - first + 3) / 4 - 1;
        int filled = -(point - first) & 3;
        int group = 0;
        int count = 0;
        for (int i = first; i < to || filled != 0; i++) {
            if (i == point && i < to) {
                continue;
            }
            int digit = i < to ? ascii[i] - '0' : 0;
            if (digit < 0 || digit > 9) {
                throw new NumberFormatException(new String(ascii, from, to - from, US_ASCII));
            }
            group = group * 10 + digit;
            if (++filled == 4) {
                if (count == 0 && group == 0) {
                    weight--;
                } else {
                    Packed.setShort(out, at + HEADER + 2 * count++, group);
                }
                group = 0;
                filled = 0;
            }
        }
        while (count > 0 && Packed.getShort(out, at + HEADER + 2 * (count - 1)) == 0) {
            count--;
        }
        Packed.setShort(out, at, count);
        Packed.setShort(out, at + 2, count == 0 ? 0 : weight);
        Packed.setShort(out, at + 4, negative && count > 0 ? NEGATIVE : 0);
        Packed.setShort(out, at + 6, Math.max(0, to - point - 1));
        return HEADER + 2 * count;
    }

    public static boolean isWellFormed(byte[] data, int at, int length) {
        if (length < HEADER || length != HEADER + 2 * (Packed.getShort(data, at) & 0xFFFF)) {
            return false;
        }
        for (int digit = at + HEADER; digit < at + length; digit += 2) {
            if ((Packed.getShort(data, digit) & 0xFFFF) > 9999) {
                return false;
            }
        }
        int sign = Packed.getShort(data, at + 4) & 0xFFFF;
        return (Packed.getShort(data, at + 6) & 0xC000) == 0
                && (sign == 0 || sign == NEGATIVE || sign == NAN || sign == INFINITY || sign == MINUS_INFINITY);
    }

    static String text(byte[] data, int at) {
        int count = Packed.getShort(data, at) & 0xFFFF;
        int weight = Packed.getShort(data, at + 2);
        int sign = Packed.getShort(data, at + 4) & 0xFFFF;
        int scale = Packed.getShort(data, at + 6);
        if (sign == NAN || sign == INFINITY || sign == MINUS_INFINITY) {
            return sign == NAN ? "NaN" : sign == INFINITY ? "Infinity" : "-Infinity";
        }
        StringBuilder text = new StringBuilder(sign == NEGATIVE ? "-" : "");
        if (weight < 0 || count == 0) {
            text.append('0');
        }
        for (int i = 0; i <= weight && count > 0; i++) {
            ValueText.pad(text, i < count ? Packed.getShort(data, at + HEADER + 2 * i) : 0, i == 0 ? 1 : 4);
        }
        if (scale > 0) {
            int end = text.append('.').length() + scale;
            for (int i = weight + 1; text.length() < end; i++) {
                ValueText.pad(text, i >= 0 && i < count ? Packed.getShort(data, at + HEADER + 2 * i) : 0, 4);
            }
            text.setLength(end);
        }
        return text.toString();
    }
}
