package dev.landfall.connector.packed;

import dev.landfall.connector.schema.DataType;

/** Walks the fields of one packed row, from left to right. */
public final class Fields {
    private final byte[] data;
    private int offset;
    private int length;

    public Fields(byte[] data, int rowOffset) {
        this.data = data;
        this.offset = rowOffset + Short.BYTES;
    }

    /** Walks the members of a nested value, whose count is wider than a row's. */
    public static Fields within(byte[] data, int at) {
        return new Fields(data, at + Integer.BYTES - Short.BYTES);
    }

    /** Moves to the next field, and returns whether it has a value rather than NULL. */
    public boolean next() {
        int at = offset + length;
        int stated = Packed.getInt(data, at);
        offset = at + Integer.BYTES;
        length = Math.max(stated, 0);
        return stated != Packed.NULL;
    }

    public byte[] data() {
        return data;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public String text(DataType type) {
        return ValueText.of(type, data, offset, length);
    }
}
