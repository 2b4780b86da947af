package dev.landfall.connector.row;

import dev.landfall.connector.schema.TypeKind;

/** Walks the fields of one packed row, from left to right. */
public final class Fields {
    private final byte[] data;
    private int offset;
    private int length;

    public Fields(byte[] data, int rowOffset) {
        this.data = data;
        this.offset = rowOffset + Short.BYTES;
    }

    /** Moves to the next field, and tells whether it has a value rather than NULL. */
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

    public String text(TypeKind kind) {
        return ValueText.of(kind, data, offset, length);
    }
}
