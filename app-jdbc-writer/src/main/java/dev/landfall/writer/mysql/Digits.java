package dev.landfall.writer.mysql;

import dev.landfall.connector.packed.Packed;
import dev.landfall.writer.TabSeparated;
import java.time.LocalDate;

/** Spells packed decimals and times without making an object for each. For one thread. */
final class Digits {
    private static final int NEGATIVE = 0x4000;
    private static final int HEADER = 8;

    private byte[] text = new byte[128];
    private int length;

    /** Returns false for NaN and infinity. Trailing zeros are left out, since the server notes surplus ones as cut. */
    boolean decimal(byte[] data, int at, TabSeparated out) {
        int groups = Packed.getShort(data, at) & 0xFFFF;
        int weight = Packed.getShort(data, at + 2);
        int sign = Packed.getShort(data, at + 4);
        if (sign != 0 && sign != NEGATIVE) {
            return false;
        }
        int room = 4 * (groups + Math.abs(weight)) + 8;
        if (text.length < room) {
            text = new byte[room];
        }
        length = 0;
        if (sign == NEGATIVE) {
            put('-');
        }
        if (weight < 0) {
            put('0');
        }
        for (int i = 0; i <= weight; i++) {
            int group = i < groups ? Packed.getShort(data, at + HEADER + 2 * i) : 0;
            put(group, i > 0 || group > 999 ? 4 : group > 99 ? 3 : group > 9 ? 2 : 1);
        }
        if (groups > weight + 1) {
            put('.');
            for (int i = weight + 1; i < groups; i++) {
                put(i < 0 ? 0 : Packed.getShort(data, at + HEADER + 2 * i), 4);
            }
            while (text[length - 1] == '0') {
                length--;
            }
        }
        out.add(text, 0, length);
        return true;
    }

    /** Midnight is spelt as its date alone. */
    void moment(LocalDate date, long micros, TabSeparated out) {
        length = 0;
        put(date.getYear(), 4);
        put('-');
        put(date.getMonthValue(), 2);
        put('-');
        put(date.getDayOfMonth(), 2);
        if (micros != 0) {
            int seconds = (int) (micros / Packed.MICROS_PER_SECOND);
            put(' ');
            put(seconds / 3600, 2);
            put(':');
            put(seconds / 60 % 60, 2);
            put(':');
            put(seconds % 60, 2);
            put('.');
            put((int) (micros % Packed.MICROS_PER_SECOND), 6);
        }
        out.add(text, 0, length);
    }

    private void put(char sign) {
        text[length++] = (byte) sign;
    }

    private void put(int number, int width) {
        int rest = number;
        for (int i = width - 1; i >= 0; i--, rest /= 10) {
            text[length + i] = (byte) ('0' + rest % 10);
        }
        length += width;
    }
}
