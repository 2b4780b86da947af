package dev.landfall.parquet;

import java.util.Arrays;

/** Numbers the distinct values of a chunk. It keeps them end to end in the plain encoding, which is the dictionary page. */
final class DictionaryEncoder {
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final ByteSink values = new ByteSink();
    private int[] starts = new int[33];

    /** A hash table with linear probing, at most half full. A slot holds a value's number plus one. */
    private int[] slots = new int[64];

    private int count;

    int count() {
        return count;
    }

    byte[] page() {
        return values.data();
    }

    /** The size of the page that has the first so many values. */
    int pageSize(int entries) {
        return starts[entries];
    }

    long memory() {
        return values.data().length + (long) Integer.BYTES * (starts.length + slots.length);
    }

    /** Returns a value's number, which is the next one if the value is new. */
    int add(byte[] plain, int from, int to) {
        int mask = slots.length - 1;
        int slot = hash(plain, from, to) & mask;
        for (; slots[slot] != 0; slot = (slot + 1) & mask) {
            int number = slots[slot] - 1;
            if (Arrays.equals(values.data(), starts[number], starts[number + 1], plain, from, to)) {
                return number;
            }
        }
        values.write(plain, from, to - from);
        starts[++count] = values.size();
        slots[slot] = count;
        if (count == starts.length - 1) {
            grow();
        }
        return count - 1;
    }

    private void grow() {
        starts = Arrays.copyOf(starts, count * 2 + 1);
        slots = new int[count * 4];
        int mask = slots.length - 1;
        for (int number = 0; number < count; number++) {
            int slot = hash(values.data(), starts[number], starts[number + 1]) & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = number + 1;
        }
    }

    private static int hash(byte[] data, int from, int to) {
        long hash = 0;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            hash = (hash ^ LittleEndian.getLong(data, at)) * MIX;
            hash ^= hash >>> Integer.SIZE;
        }
        long tail = 0;
        for (; at < to; at++) {
            tail = tail << Byte.SIZE | (data[at] & 0xFF);
        }
        return (int) (((hash ^ tail) * MIX) >>> Integer.SIZE);
    }
}
