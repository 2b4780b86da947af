package dev.landfall.connector.packed;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in ISO 8601, with PostgreSQL's additions: a space for the T, BC, and infinity. */
public final class IsoDates {
    private static final Pattern TIME = Pattern.compile("(\\d\\d):([0-5]\\d)(?::([0-5]\\d)(?:[.,](\\d++))?)?");
    private static final Pattern MOMENT = Pattern.compile("(?<year>[+-]?\\d{4,7})-(?<month>\\d\\d)-(?<day>\\d\\d)"
            + "(?:[ T](?<time>[\\d:.,]++) ?(?<offset>Z|[+-][\\d:]{2,8})?)?(?<bc> BC)?");
    private static final int MICRO_DIGITS = 6;

    private IsoDates() {}

    public static CalendarTime moment(String text) {
        Double nonFinite = Numeral.nonFinite(text);
        if (nonFinite != null && nonFinite.isInfinite()) {
            return nonFinite > 0 ? CalendarTime.INFINITY : CalendarTime.MINUS_INFINITY;
        }
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            throw new UnfitValueException("is not an ISO 8601 date");
        }
        int year = Integer.parseInt(parts.group("year"));
        boolean bc = parts.group("bc") != null;
        if (bc && year < 1) {
            throw notOnCalendar();
        }
        String time = parts.group("time");
        long micros = time == null ? 0 : time(time);
        try {
            LocalDate date = LocalDate.of(
                    bc ? 1 - year : year, Integer.parseInt(parts.group("month")), Integer.parseInt(parts.group("day")));
            int offset = ZoneOffset.of(requireNonNullElse(parts.group("offset"), "Z"))
                    .getTotalSeconds();
            return CalendarTime.of(date.toEpochDay() - Packed.EPOCH_DAY, micros - offset * Packed.MICROS_PER_SECOND);
        } catch (DateTimeException e) {
            throw notOnCalendar();
        }
    }

    public static boolean hasOffset(String text) {
        Matcher parts = MOMENT.matcher(text);
        return parts.matches() && parts.group("offset") != null;
    }

    /** Microseconds since midnight, up to 24:00:00. */
    public static long time(String text) {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            throw new UnfitValueException("has no valid time of day");
        }
        long minutes = Long.parseLong(parts.group(1)) * 60 + Long.parseLong(parts.group(2));
        long seconds = minutes * 60 + Long.parseLong(requireNonNullElse(parts.group(3), "0"));
        long micros = seconds * Packed.MICROS_PER_SECOND + fraction(parts.group(4));
        if (micros > Packed.MICROS_PER_DAY) {
            throw UnfitValueException.outOfRange();
        }
        return micros;
    }

    /** The microseconds that the digits after a second's point stand for. */
    public static long fraction(@Nullable String digits) {
        if (digits == null) {
            return 0;
        }
        if (digits.chars().skip(MICRO_DIGITS).anyMatch(digit -> digit != '0')) {
            throw CalendarTime.tooFine();
        }
        return Long.parseLong(digits + "0".repeat(MICRO_DIGITS), 0, MICRO_DIGITS, 10);
    }

    private static UnfitValueException notOnCalendar() {
        return new UnfitValueException("is not on the calendar");
    }
}
