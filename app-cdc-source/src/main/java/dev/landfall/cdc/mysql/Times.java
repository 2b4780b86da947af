package dev.landfall.cdc.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.reader.mysql.TimeText;
import java.util.Arrays;

/** The log's layouts of dates and times. A date goes by way of its text, so that an impossible one fares as in a copy. */
final class Times {
    private static final byte[] TEMPLATE = "0000-00-00 00:00:00.000000".getBytes(US_ASCII);
    private static final int DATE_LENGTH = 10;
    private static final int SECONDS_LENGTH = 19;

    /** By how many bytes a fraction has, the microseconds in its unit. */
    private static final long[] UNITS = {0, 10_000, 100, 1};

    private Times() {}

    static void putDate(byte[] data, int at, int length, RowBatchBuilder out) {
        long date = Numbers.littleEndian(data, at, length);
        TimeText.putDate(text(date >> 9, date >> 5 & 15, date & 31, DATE_LENGTH), 0, DATE_LENGTH, out);
    }

    static void putDateTime(byte[] data, int at, int length, int digits, RowBatchBuilder out) {
        long whole = Numbers.bigEndian(data, at, 5) & ~(1L << 39);
        long months = whole >> 22;
        byte[] text = text(months / 13, months % 13, whole >> 17 & 31, TEMPLATE.length);
        Numbers.spell(whole >> 12 & 31, 2, text, 11);
        Numbers.spell(whole >> 6 & 63, 2, text, 14);
        Numbers.spell(whole & 63, 2, text, 17);
        Numbers.spell(Numbers.bigEndian(data, at + 5, length - 5) * UNITS[length - 5], 6, text, 20);
        TimeText.putDateTime(text, 0, digits == 0 ? SECONDS_LENGTH : SECONDS_LENGTH + 1 + digits, out);
    }

    private static byte[] text(long year, long month, long day, int length) {
        byte[] text = Arrays.copyOf(TEMPLATE, length);
        Numbers.spell(year, 4, text, 0);
        Numbers.spell(month, 2, text, 5);
        Numbers.spell(day, 2, text, 8);
        return text;
    }

    static void putTimestamp(byte[] data, int at, int length, RowBatchBuilder out) {
        long micros = Numbers.bigEndian(data, at, 4) * Packed.MICROS_PER_SECOND
                + Numbers.bigEndian(data, at + 4, length - 4) * UNITS[length - 4];
        if (micros == 0) {
            out.putZeroDate();
        } else {
            out.putLong(micros - Packed.EPOCH_DAY * Packed.MICROS_PER_DAY);
        }
    }

    /** With its fraction it is one number, offset by half its range. */
    static void putDuration(byte[] data, int at, int length, RowBatchBuilder out) {
        int fractionBits = 8 * (length - 3);
        long signed = Numbers.bigEndian(data, at, length) - (1L << (8 * length - 1));
        long clock = Math.abs(signed) >> fractionBits;
        long seconds = ((clock >> 12) * 60 + (clock >> 6 & 63)) * 60 + (clock & 63);
        long micros = seconds * Packed.MICROS_PER_SECOND
                + (Math.abs(signed) & ((1L << fractionBits) - 1)) * UNITS[length - 3];
        out.putInterval(0, 0, Long.signum(signed) * micros);
    }
}
