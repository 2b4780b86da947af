package dev.landfall.connector.packed;

import dev.landfall.connector.schema.TypeKind;

/** Reads and packs whole numbers. A boolean counts as the number 0 or 1. */
public final class Integers {
    private Integers() {}

    public static long read(byte[] data, int at, int length) {
        return switch (length) {
            case 1 -> data[at] == 0 ? 0 : 1;
            case Short.BYTES -> Packed.getShort(data, at);
            case Integer.BYTES -> Packed.getInt(data, at);
            default -> Packed.getLong(data, at);
        };
    }

    public static void put(TypeKind kind, long value, PackedWriter out) {
        if (kind == TypeKind.INT64) {
            out.putLong(value);
        } else if (kind == TypeKind.INT32 && value == (int) value) {
            out.putInt((int) value);
        } else if (kind == TypeKind.INT16 && value == (short) value) {
            out.putShort((short) value);
        } else if (kind == TypeKind.BOOLEAN && (value == 0 || value == 1)) {
            out.putBoolean(value == 1);
        } else {
            throw UnfitValueException.outOfRange();
        }
    }

    public static long parse(String text) {
        int first = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        // The JDK would take the digits of every script.
        boolean digits = first < text.length();
        for (int i = first; digits && i < text.length(); i++) {
            digits = text.charAt(i) >= '0' && text.charAt(i) <= '9';
        }
        if (!digits) {
            throw new UnfitValueException("is not an integer");
        }
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException e) {
            throw UnfitValueException.outOfRange();
        }
    }
}
