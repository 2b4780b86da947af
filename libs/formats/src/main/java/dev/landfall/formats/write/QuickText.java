package dev.landfall.formats.write;

import dev.landfall.connector.row.ValueGetters;
import dev.landfall.connector.schema.TypeKind;
import java.time.LocalDate;

/**
 * Spells integers and everyday dates as {@link ValueGetters#getString} does, but without making strings.  These values are
 * the bulk of most tables.
 */
final class QuickText {
    /** All characters that such a text can have. */
    static final String CHARACTERS = "0123456789-:. +";

    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();

    private final byte[] bytes = new byte[32];
    private int length;

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    /** Spells a value that is not NULL, or returns false if it is not of the kinds that this class knows. */
    boolean spell(ValueGetters row, int column) {
        length = 0;
        TypeKind kind = row.type(column).kind();
        try {
            return switch (kind) {
                case INT16, INT32, INT64 -> integer(row.getLong(column));
                case DATE -> row.isFinite(column) && date(row.getEpochDay(column));
                case LOCAL_DATETIME, INSTANT ->
                    row.isFinite(column) && timestamp(row.getEpochMicros(column), kind == TypeKind.INSTANT);
                default -> false;
            };
        } catch (ArithmeticException farInTheFuture) {
            return false;
        }
    }

    private boolean integer(long value) {
        if (value == Long.MIN_VALUE) {
            return false;
        }
        if (value < 0) {
            put('-');
        }
        long size = Math.abs(value);
        int width = 1;
        for (long rest = size / 10; rest > 0; rest /= 10) {
            width++;
        }
        digits(size, width);
        return true;
    }

    private boolean date(long epochDay) {
        if (epochDay < FIRST_DAY || epochDay > LAST_DAY) {
            return false;
        }
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        digits(date.getYear(), 4)
                .put('-')
                .digits(date.getMonthValue(), 2)
                .put('-')
                .digits(date.getDayOfMonth(), 2);
        return true;
    }

    private boolean timestamp(long epochMicros, boolean utc) {
        if (!date(Math.floorDiv(epochMicros, MICROS_PER_DAY))) {
            return false;
        }
        long micros = Math.floorMod(epochMicros, MICROS_PER_DAY);
        long seconds = micros / MICROS_PER_SECOND;
        put(' ').digits(seconds / 3600, 2)
                .put(':')
                .digits(seconds / 60 % 60, 2)
                .put(':')
                .digits(seconds % 60, 2);
        if (micros % MICROS_PER_SECOND != 0) {
            put('.').digits(micros % MICROS_PER_SECOND, 6);
            while (bytes[length - 1] == '0') {
                length--;
            }
        }
        if (utc) {
            put('+').digits(0, 2);
        }
        return true;
    }

    private QuickText put(char ascii) {
        bytes[length++] = (byte) ascii;
        return this;
    }

    private QuickText digits(long value, int width) {
        long rest = value;
        for (int at = length + width - 1; at >= length; at--, rest /= 10) {
            bytes[at] = (byte) ('0' + rest % 10);
        }
        length += width;
        return this;
    }
}
