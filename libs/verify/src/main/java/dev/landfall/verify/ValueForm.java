package dev.landfall.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.Floats;
import dev.landfall.connector.packed.NestedValues;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.PostgresLiteral;
import dev.landfall.connector.packed.ScratchValue;
import dev.landfall.connector.packed.Strings;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.NestedTypes;
import dev.landfall.connector.schema.TypeKind;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Decides which parts of a packed value go into a row's hash. A target may return the same value in other bytes, and
 * such differences must not count. {@link HashedRow} has one form for each column.
 */
@FunctionalInterface
interface ValueForm {
    int DECIMAL_HEADER = 8;
    int ADDRESS_GROUPS = 8;

    /** Adds a value that is not NULL. */
    void add(Hash hash, byte[] data, int at, int length);

    /** The form of a staged type, given the columns that the two sides are read from. */
    static ValueForm of(DataType staged, Column source, Column target) {
        boolean speltAlike = source.declaredType().equals(target.declaredType());
        DataType structure = NestedTypes.structureOf(staged);
        if (staged.kind() == TypeKind.NATIVE
                && structure.kind().isNested()
                && source.type().kind().isJsonOrNested()) {
            return postgresArray(structure);
        }
        return speltAlike
                        && (staged.kind() == TypeKind.NATIVE
                                || (staged.kind() == TypeKind.JSONB
                                        && source.declaredType().equals("jsonb")))
                ? Hash::add
                : of(staged);
    }

    private static ValueForm of(DataType type) {
        return switch (type.kind()) {
            case CHAR -> (hash, data, at, length) -> hash.add(data, at, Strings.unpadded(data, at, length));
            case DECIMAL -> ValueForm::addDecimal;
            // There is one zero and one NaN.
            case FLOAT32, FLOAT64 ->
                (hash, data, at, length) -> {
                    hash.add(length);
                    hash.add(Double.doubleToLongBits(Floats.read(type.kind(), data, at) + 0.0));
                };
            case JSONB -> (hash, data, at, length) -> hash.add(PlainJson.of(ValueText.of(type, data, at, length)));
            case NATIVE ->
                type.nativeName().equals("inet")
                        ? (hash, data, at, length) -> hash.add(inFull(new String(data, at, length, UTF_8)))
                        : Hash::add;
            case ARRAY, STRUCT, MAP -> nested(type);
            default -> Hash::add;
        };
    }

    private static ValueForm nested(DataType type) {
        List<ValueForm> forms =
                type.members().stream().map(member -> of(member.type())).toList();
        return (hash, data, at, length) -> {
            int count = NestedValues.count(data, at);
            hash.add(count);
            Fields members = Fields.within(data, at);
            for (int i = 0; i < count; i++) {
                boolean present = members.next();
                hash.add(present ? 1 : 0);
                if (present) {
                    forms.get(i % forms.size()).add(hash, data, members.offset(), members.length());
                }
            }
        };
    }

    /** The server prints an array's elements in a spelling of its own, so they are compared by value. */
    private static ValueForm postgresArray(DataType array) {
        ValueForm elements = of(array);
        return (hash, data, at, length) -> {
            ScratchValue parsed = new ScratchValue();
            try {
                PostgresLiteral.read(array, new String(data, at, length, UTF_8), parsed);
                elements.add(hash, parsed.data(), parsed.at(), parsed.length());
            } catch (UnfitValueException otherDimensions) {
                hash.add(data, at, length);
            }
        };
    }

    /** A decimal counts whatever its trailing zeros. */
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

    /** An IP address counts whichever of its zeros are left out. */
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
