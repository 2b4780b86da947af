package dev.landfall.connector.row;

import java.util.Arrays;

/**
 * A value's bytes where they lie in their batch. They must not be changed. The getters that returned this slice point
 * it at other bytes when they are next asked for one.
 */
public final class ByteSlice {
    private byte[] array = {};
    private int offset;
    private int length;

    ByteSlice() {}

    ByteSlice point(byte[] newArray, int newOffset, int newLength) {
        array = newArray;
        offset = newOffset;
        length = newLength;
        return this;
    }

    public byte[] array() {
        return array;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public byte[] copy() {
        return Arrays.copyOfRange(array, offset, offset + length);
    }
}
