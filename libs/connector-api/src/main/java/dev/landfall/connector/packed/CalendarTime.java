package dev.landfall.connector.packed;

import static dev.landfall.connector.packed.Packed.EPOCH_DAY;
import static dev.landfall.connector.packed.Packed.MICROS_PER_DAY;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/**
 * A point on the UTC calendar, wide enough for dates and timestamps alike. A time of day falls on 1970-01-01.
 *
 * @param day counted from 2000-01-01; the extreme values stand for infinity
 * @param micros since that day's midnight
 */
public record CalendarTime(long day, long micros) {
    public static final CalendarTime INFINITY = new CalendarTime(Long.MAX_VALUE, 0);
    public static final CalendarTime MINUS_INFINITY = new CalendarTime(Long.MIN_VALUE, 0);

    // The range of the packed types is PostgreSQL's.
    private static final long FIRST_DAY = LocalDate.of(-4713, 11, 24).toEpochDay() - EPOCH_DAY;
    private static final long LAST_TIMESTAMP_DAY = LocalDate.of(294_276, 12, 31).toEpochDay() - EPOCH_DAY;
    private static final long LAST_DATE = LocalDate.of(5_874_897, 12, 31).toEpochDay() - EPOCH_DAY;
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final int THOUSAND = 1000;
    private static final long[] MICROS_PER_LAST_DIGIT = {1_000_000, 100_000, 10_000, 1000, 100, 10};

    public static CalendarTime read(TypeKind kind, byte[] data, int at) {
        if (kind == TypeKind.DATE) {
            int day = Packed.getInt(data, at);
            return new CalendarTime(
                    day == Integer.MAX_VALUE ? Long.MAX_VALUE : day == Integer.MIN_VALUE ? Long.MIN_VALUE : day, 0);
        }
        long micros = Packed.getLong(data, at);
        return isInfinite(micros) ? new CalendarTime(micros, 0) : of(kind == TypeKind.TIME ? -EPOCH_DAY : 0, micros);
    }

    /** So many microseconds, of either sign, after a day's midnight. */
    public static CalendarTime of(long day, long micros) {
        return new CalendarTime(day + Math.floorDiv(micros, MICROS_PER_DAY), Math.floorMod(micros, MICROS_PER_DAY));
    }

    public static CalendarTime ofEpochMillis(long millis) {
        return new CalendarTime(
                Math.floorDiv(millis, MILLIS_PER_DAY) - EPOCH_DAY, Math.floorMod(millis, MILLIS_PER_DAY) * THOUSAND);
    }

    public static boolean isInfinite(long packed) {
        return packed == Long.MAX_VALUE || packed == Long.MIN_VALUE;
    }

    public static void checkFraction(DataType type, long micros) {
        if (type.bounded()
                && type.size() < MICROS_PER_LAST_DIGIT.length
                && micros % MICROS_PER_LAST_DIGIT[type.size()] != 0) {
            throw tooFine();
        }
    }

    public static UnfitValueException tooFine() {
        return new UnfitValueException("has too many digits after the second");
    }

    public static void putTime(DataType type, long micros, PackedWriter out) {
        if (micros < 0 || micros > MICROS_PER_DAY) {
            throw UnfitValueException.outOfRange();
        }
        checkFraction(type, micros);
        out.putLong(micros);
    }

    public long epochMillis() {
        requireFinite();
        if (micros % THOUSAND != 0) {
            throw new UnfitValueException("has parts of a millisecond");
        }
        return (day + EPOCH_DAY) * MILLIS_PER_DAY + micros / THOUSAND;
    }

    public LocalDateTime dateTime() {
        requireFinite();
        return LocalDate.ofEpochDay(day + EPOCH_DAY).atTime(LocalTime.ofNanoOfDay(micros * THOUSAND));
    }

    public void put(DataType type, PackedWriter out) {
        if (type.kind() == TypeKind.TIME) {
            requireDayWithin(-EPOCH_DAY, 1 - EPOCH_DAY);
            putTime(type, (day + EPOCH_DAY) * MICROS_PER_DAY + micros, out);
        } else if (type.kind() == TypeKind.DATE) {
            putDate(out);
        } else if (isInfinite(day)) {
            out.putLong(day);
        } else {
            requireDayWithin(FIRST_DAY, LAST_TIMESTAMP_DAY);
            checkFraction(type, micros);
            out.putLong(day * MICROS_PER_DAY + micros);
        }
    }

    private void putDate(PackedWriter out) {
        if (isInfinite(day)) {
            out.putInt(day > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE);
            return;
        }
        requireDayWithin(FIRST_DAY, LAST_DATE);
        if (micros != 0) {
            throw new UnfitValueException("has a time of day");
        }
        out.putInt((int) day);
    }

    private void requireDayWithin(long first, long last) {
        if (day < first || day > last) {
            throw UnfitValueException.outOfRange();
        }
    }

    private void requireFinite() {
        if (isInfinite(day)) {
            throw new UnfitValueException("is infinite");
        }
    }
}
