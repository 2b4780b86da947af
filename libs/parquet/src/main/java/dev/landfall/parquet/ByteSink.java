package dev.landfall.parquet;

import java.io.OutputStream;
import java.util.Arrays;

/** A growing buffer with Parquet's little-endian numbers. Unlike the JDK's, it takes no lock and shows its array. */
final class ByteSink extends OutputStream {
    private byte[] data = {};
    private int size;

    byte[] data() {
        return data;
    }

    int size() {
        return size;
    }

    void truncate(int newSize) {
        size = newSize;
    }

    /** Adds room for so many bytes, and returns where they start. */
    int grow(int bytes) {
        int at = size;
        size = Math.addExact(at, bytes);
        if (size > data.length) {
            data = Arrays.copyOf(data, Math.max(size, at + at / 2 + 64));
        }
        return at;
    }

    @Override
    public void write(int value) {
        int at = grow(1);
        data[at] = (byte) value;
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        int at = grow(length);
        System.arraycopy(bytes, from, data, at, length);
    }

    void writeInt(int value) {
        int at = grow(Integer.BYTES);
        LittleEndian.setInt(data, at, value);
    }

    void writeLong(long value) {
        int at = grow(Long.BYTES);
        LittleEndian.setLong(data, at, value);
    }
}
