package dev.landfall.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What counts in a packed value, where a target may give the same value back in other bytes. */
enum ValueForm {
    BYTES,
    /** A CHAR, without its padding. */
    UNPADDED,
    /** A decimal, whatever its count of trailing zeros. */
    DECIMAL,
    /** A float, with one zero and one NaN. */
    FLOAT,
    /** JSON that the target respells. */
    JSON,
    /** An IP address, whichever of its zeros are left out. */
    ADDRESS;

    private static final int DECIMAL_HEADER = 8;
    private static final int ADDRESS_GROUPS = 8;

    /** The form of a staged type, given the columns that the two sides are read from. */
    static ValueForm of(DataType staged, Column source, Column target) {
        boolean speltAlike = source.declaredType().equals(target.declaredType());
        return switch (staged.kind()) {
            case CHAR -> UNPADDED;
            case DECIMAL -> DECIMAL;
            case FLOAT32, FLOAT64 -> FLOAT;
            case JSONB -> speltAlike && source.declaredType().equals("jsonb") ? BYTES : JSON;
            case NATIVE -> !speltAlike && staged.nativeName().equals("inet") ? ADDRESS : BYTES;
            default -> BYTES;
        };
    }

    void add(Hash hash, byte[] data, int at, int length) {
        switch (this) {
            case BYTES -> hash.add(data, at, length);
            case UNPADDED -> {
                int kept = length;
                while (kept > 0 && data[at + kept - 1] == ' ') {
                    kept--;
                }
                hash.add(data, at, kept);
            }
            case DECIMAL -> addDecimal(hash, data, at, length);
            case FLOAT -> {
                double value = length == Float.BYTES
                        ? Float.intBitsToFloat(Packed.getInt(data, at))
                        : Double.longBitsToDouble(Packed.getLong(data, at));
                hash.add(length);
                hash.add(Double.doubleToLongBits(value + 0.0));
            }
            case JSON -> hash.add(PlainJson.of(new String(data, at + 1, length - 1, UTF_8)));
            case ADDRESS -> hash.add(inFull(new String(data, at, length, UTF_8)));
        }
    }

    private static void addDecimal(Hash hash, byte[] data, int at, int length) {
        int first = at + DECIMAL_HEADER;
        int end = at + length;
        int weight = Packed.getShort(data, at + 2);
        int sign = Packed.getShort(data, at + 4);
        while (first < end && Packed.getShort(data, end - Short.BYTES) == 0) {
            end -= Short.BYTES;
        }
        for (; first < end && Packed.getShort(data, first) == 0; first += Short.BYTES) {
            weight--;
        }
        hash.add(data, first, end - first);
        // With no digits it is zero, unless the sign's top bit marks NaN or an infinity.
        hash.add(first < end ? (long) weight << Integer.SIZE | sign : Math.min(sign, 0));
    }

    private static String inFull(String address) {
        String[] parts = address.toLowerCase(Locale.ROOT)
                .replaceAll("(^|:)0+(?=\\p{XDigit})", "$1")
                .split("::", -1);
        if (parts.length != 2) {
            return String.join("::", parts);
        }
        List<String> before = parts[0].isEmpty() ? List.of() : List.of(parts[0].split(":", -1));
        List<String> after = parts[1].isEmpty() ? List.of() : List.of(parts[1].split(":", -1));
        int given = before.size() + after.size() + (parts[1].contains(".") ? 1 : 0);
        return Stream.of(before, Collections.nCopies(Math.max(0, ADDRESS_GROUPS - given), "0"), after)
                .flatMap(List::stream)
                .collect(joining(":"));
    }
}
