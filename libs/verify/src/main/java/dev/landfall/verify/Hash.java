package dev.landfall.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.packed.Packed;

/**
 * A seeded 128-bit hash of a sequence of longs. Its width guards against accidental collisions, and a new seed for each
 * check guards against crafted ones.
 */
final class Hash {
    private static final long FIRST = 0x9E3779B97F4A7C15L;
    private static final long SECOND = 0xD1B54A32D192ED03L;

    private final long seed;
    private long high;
    private long low;

    Hash(long seed) {
        this.seed = seed;
        reset();
    }

    void reset() {
        high = seed;
        low = fold(~seed, SECOND);
    }

    void add(long word) {
        high = fold(high ^ word, FIRST) + SECOND;
        low = fold(low + Long.rotateLeft(word, 32), SECOND) ^ FIRST;
    }

    /** The length goes first, so that no two lists of values make the same words. */
    void add(byte[] data, int from, int length) {
        add(length);
        int end = from + length;
        int at = from;
        for (; at + Long.BYTES <= end; at += Long.BYTES) {
            add(Packed.getLong(data, at));
        }
        if (at < end) {
            long tail = 0;
            for (; at < end; at++) {
                tail = tail << Byte.SIZE | (data[at] & 0xFF);
            }
            add(tail);
        }
    }

    void add(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        add(utf8, 0, utf8.length);
    }

    /** Mixed once more, since sums of hashes are compared and must not follow sums of values. */
    long high() {
        return fold(fold(high, SECOND) ^ low, FIRST);
    }

    long low() {
        return fold(fold(low, FIRST) + high, SECOND);
    }

    private static long fold(long value, long factor) {
        return value * factor ^ Math.multiplyHigh(value, factor);
    }
}
