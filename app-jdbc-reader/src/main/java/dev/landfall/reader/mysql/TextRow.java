package dev.landfall.reader.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/** Walks the values of a row in MySQL's text protocol: each is its length, and then so many bytes. */
final class TextRow {
    private static final int NULL = 251;

    private byte[] packet = {};
    private int from;
    private int to;

    void begin(byte[] row) {
        packet = row;
        to = 0;
    }

    /** Moves to the next value, and returns whether it is one rather than NULL. */
    boolean next() {
        int first = packet[to] & 0xFF;
        from = to + 1;
        to = from;
        if (first < NULL) {
            to += first;
        } else if (first > NULL) {
            takeLongLength(first == 252 ? 2 : first == 253 ? 3 : 8);
        }
        return first != NULL;
    }

    private void takeLongLength(int bytes) {
        long length = 0;
        for (int i = 0; i < bytes; i++) {
            length |= (packet[from++] & 0xFFL) << (Byte.SIZE * i);
        }
        to = Math.toIntExact(from + length);
    }

    byte[] packet() {
        return packet;
    }

    int from() {
        return from;
    }

    int to() {
        return to;
    }

    byte[] bytes() {
        return Arrays.copyOfRange(packet, from, to);
    }

    String ascii() {
        return new String(packet, from, to - from, US_ASCII);
    }

    long integer() {
        boolean negative = packet[from] == '-';
        // Eighteen digits always fit.
        if (to - from > 18) {
            return Long.parseLong(ascii());
        }
        long value = 0;
        for (int i = negative ? from + 1 : from; i < to; i++) {
            int digit = packet[i] - '0';
            if (digit < 0 || digit > 9) {
                throw new NumberFormatException("The source sent an integer that is not made of digits");
            }
            value = value * 10 + digit;
        }
        return negative ? -value : value;
    }
}
