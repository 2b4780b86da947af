package dev.landfall.reader.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.connector.packed.Days;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.row.RowBatchBuilder;
import java.util.Arrays;

/** Packs MySQL's dates and times straight from their text, so no zone and no calendar switch can touch them. */
public final class TimeText {
    private static final int CLOCK_AT = "yyyy-mm-dd ".length();
    private static final int FRACTION_DIGITS = 6;

    private TimeText() {}

    /** Puts {@code yyyy-mm-dd}. */
    public static void putDate(byte[] text, int from, int to, RowBatchBuilder batch) {
        int day = day(text, from, to);
        if (day == Days.NONE) {
            putImpossible(Arrays.copyOfRange(text, from, to), batch);
        } else {
            batch.putInt(day);
        }
    }

    /** Puts {@code yyyy-mm-dd hh:mm:ss[.ffffff]}. */
    public static void putDateTime(byte[] text, int from, int to, RowBatchBuilder batch) {
        int day = to - from < CLOCK_AT + "hh:mm:ss".length() ? Days.NONE : day(text, from, to);
        if (day == Days.NONE) {
            putImpossible(Arrays.copyOfRange(text, from, to), batch);
        } else {
            batch.putLong(day * Packed.MICROS_PER_DAY + micros(text, from + CLOCK_AT, to));
        }
    }

    /** Puts {@code [-][h]hh:mm:ss[.ffffff]}. */
    static void putDuration(byte[] text, int from, int to, RowBatchBuilder batch) {
        batch.putInterval(0, 0, text[from] == '-' ? -micros(text, from + 1, to) : micros(text, from, to));
    }

    private static int day(byte[] text, int from, int to) {
        return to - from < "yyyy-mm-dd".length()
                ? Days.NONE
                : Days.of(pair(text, from) * 100 + pair(text, from + 2), pair(text, from + 5), pair(text, from + 8));
    }

    private static long micros(byte[] text, int from, int to) {
        int at = from;
        long hours = 0;
        while (text[at] != ':') {
            hours = hours * 10 + text[at++] - '0';
        }
        long value = (hours * 60 + pair(text, at + 1)) * 60 + pair(text, at + 4);
        int fraction = at + ":mm:ss.".length();
        for (int i = fraction; i < fraction + FRACTION_DIGITS; i++) {
            value = value * 10 + (i < to ? text[i] - '0' : 0);
        }
        return value;
    }

    private static int pair(byte[] text, int at) {
        return (text[at] - '0') * 10 + text[at + 1] - '0';
    }

    private static void putImpossible(byte[] text, RowBatchBuilder batch) {
        for (byte character : text) {
            if (character >= '1' && character <= '9') {
                batch.putUnreadable(text, new String(text, US_ASCII) + " is not a date in the calendar.");
                return;
            }
        }
        batch.putZeroDate();
    }
}
