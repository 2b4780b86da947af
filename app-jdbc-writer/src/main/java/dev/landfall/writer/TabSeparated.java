package dev.landfall.writer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Lines of values as text COPY and LOAD DATA read them: tabs between, backslash escapes within, {@code \N} for NULL. */
public final class TabSeparated {
    private byte[] data;
    private int length;

    public TabSeparated(int expectedBytes) {
        this.data = new byte[expectedBytes];
    }

    public void addNull() {
        reserve(3);
        data[length++] = '\\';
        data[length++] = 'N';
        data[length++] = '\t';
    }

    public void add(String value) {
        byte[] utf8 = value.getBytes(UTF_8);
        add(utf8, 0, utf8.length);
    }

    public void add(byte[] value, int from, int count) {
        reserve(2 * count + 1);
        for (int i = from; i < from + count; i++) {
            byte plain = value[i];
            byte escaped = switch (plain) {
                case '\\' -> '\\';
                case '\t' -> 't';
                case '\n' -> 'n';
                case '\r' -> 'r';
                default -> 0;
            };
            if (escaped != 0) {
                data[length++] = '\\';
            }
            data[length++] = escaped != 0 ? escaped : plain;
        }
        data[length++] = '\t';
    }

    public void add(long number) {
        reserve(21);
        if (number < 0) {
            data[length++] = '-';
        }
        for (long rest = number / 10; rest != 0; rest /= 10) {
            length++;
        }
        int at = length++;
        long rest = number;
        do {
            data[at--] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
        } while (rest != 0);
        data[length++] = '\t';
    }

    public void addHex(byte[] value, int from, int count) {
        reserve(2 * count + 1);
        for (int i = from; i < from + count; i++) {
            data[length++] = (byte) Character.forDigit((value[i] >> 4) & 15, 16);
            data[length++] = (byte) Character.forDigit(value[i] & 15, 16);
        }
        data[length++] = '\t';
    }

    public void clear() {
        length = 0;
    }

    /** Ends a line that has at least one value. */
    public void endLine() {
        data[length - 1] = '\n';
    }

    public byte[] data() {
        return data;
    }

    public int length() {
        return length;
    }

    private void reserve(int bytes) {
        if (bytes > data.length - length) {
            data = Arrays.copyOf(data, Math.max(Math.addExact(length, bytes), data.length + data.length / 2));
        }
    }
}
