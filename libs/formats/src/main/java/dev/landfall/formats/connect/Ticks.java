package dev.landfall.formats.connect;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/**
 * Reads a date, time or span that is written as a count: of days for a date, otherwise of parts of a second.
 *
 * @param digits the count's unit, as digits after the second
 */
record Ticks(DataType type, int digits) implements ValueReader {
    // Debezium's stand-ins for PostgreSQL's infinities. It uses the same two counts for milliseconds and microseconds.
    static final long INFINITY = 9_223_372_036_825_200_000L;
    static final long MINUS_INFINITY = -9_223_372_036_832_400_000L;
    static final long INFINITE_DAY = LocalDate.of(5_877_611, 6, 21).toEpochDay();
    static final long MINUS_INFINITE_DAY = LocalDate.of(-5_877_611, 6, 22).toEpochDay();

    /** Older releases of Debezium put the last date in a negative year. */
    private static final long OLD_INFINITE_DAY = MINUS_INFINITE_DAY - 1;

    private static final int MICRO_DIGITS = 6;
    private static final int NANO_DIGITS = 9;
    private static final long[] TENS = {
        1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
    };

    /** This near to 1970 a value is within its type's range, and is no stand-in. */
    private static final long ORDINARY_DAYS = 1_000_000;

    static Ticks of(TypeKind kind, int digits) {
        return new Ticks(DataType.of(kind, Math.min(digits, MICRO_DIGITS)), digits);
    }

    static Ticks days() {
        return new Ticks(DataType.of(TypeKind.DATE), 0);
    }

    @Override
    public ValueReader as(DataType other) {
        return new Ticks(other, digits);
    }

    @Override
    public String text(Json value) {
        long count = value.asLong();
        try {
            return switch (type.kind()) {
                case DATE -> date(count);
                case TIME -> time(count);
                case INTERVAL -> "PT" + BigDecimal.valueOf(count, digits).toPlainString() + "S";
                default -> timestamp(count);
            };
        } catch (DateTimeException | ArithmeticException e) {
            throw new Malformed("the value is out of range");
        }
    }

    @Override
    public void put(Json value, RowBatchBuilder out) {
        long count = value.asLong();
        if (type.kind() == TypeKind.DATE && isOrdinary(count)) {
            out.putEpochDay((int) count);
        } else if (isOrdinaryTimestamp(count)) {
            out.putEpochMicros(count * TENS[MICRO_DIGITS - digits]);
        } else {
            ValueReader.super.put(value, out);
        }
    }

    private boolean isOrdinaryTimestamp(long count) {
        return (type.kind() == TypeKind.INSTANT || type.kind() == TypeKind.LOCAL_DATETIME)
                && digits <= (type.bounded() ? Math.min(type.size(), MICRO_DIGITS) : MICRO_DIGITS)
                && isOrdinary(count / TENS[digits] / 86_400);
    }

    private static boolean isOrdinary(long day) {
        return day > -ORDINARY_DAYS && day < ORDINARY_DAYS;
    }

    private static String date(long day) {
        if (day == INFINITE_DAY || day == OLD_INFINITE_DAY) {
            return "infinity";
        }
        return day == MINUS_INFINITE_DAY
                ? "-infinity"
                : LocalDate.ofEpochDay(day).toString();
    }

    private String time(long count) {
        long nanos = Math.multiplyExact(count, TENS[NANO_DIGITS - digits]);
        return nanos == Duration.ofDays(1).toNanos()
                ? "24:00:00"
                : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(nanos));
    }

    private String timestamp(long count) {
        boolean nanos = digits == NANO_DIGITS;
        if (count == (nanos ? Long.MAX_VALUE : INFINITY)) {
            return "infinity";
        }
        if (count == (nanos ? Long.MIN_VALUE : MINUS_INFINITY)) {
            return "-infinity";
        }
        String utc = Instant.ofEpochSecond(
                        Math.floorDiv(count, TENS[digits]),
                        Math.floorMod(count, TENS[digits]) * TENS[NANO_DIGITS - digits])
                .toString();
        return type.kind() == TypeKind.INSTANT ? utc : utc.substring(0, utc.length() - 1);
    }
}
