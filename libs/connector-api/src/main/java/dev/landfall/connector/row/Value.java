package dev.landfall.connector.row;

import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.schema.DataType;
import java.util.Arrays;

/** One value that is not NULL, apart from its row. Whoever holds it knows its type. Nobody changes its bytes. */
public final class Value {
    /** The BOOLEAN true. */
    public static final Value TRUE = of(new byte[] {1});

    private final byte[] data;
    private final int at;
    private final int length;

    Value(byte[] data, int at, int length) {
        this.data = data;
        this.at = at;
        this.length = length;
    }

    /** A value of BYTES, a TEXT in UTF-8, or the value whose {@link #bytes} these are. */
    public static Value of(byte[] bytes) {
        return new Value(bytes, 0, bytes.length);
    }

    /** A copy of the bytes. For BYTES and TEXT they are the content; for other types they only tell values apart. */
    public byte[] bytes() {
        return Arrays.copyOfRange(data, at, at + length);
    }

    /** The text form. */
    public String text(DataType type) {
        return ValueText.of(type, data, at, length);
    }

    /** Getters that have this value at index 0. */
    public ValueGetters as(DataType type) {
        return new ValueGetters(type).locateOne(data, at, length);
    }

    /** With {@link #at} and {@link #length}, the packed value. Only the fast paths may read it. */
    public byte[] data() {
        return data;
    }

    public int at() {
        return at;
    }

    public int length() {
        return length;
    }
}
