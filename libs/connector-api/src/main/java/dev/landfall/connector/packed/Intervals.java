package dev.landfall.connector.packed;

import dev.landfall.connector.schema.DataType;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads intervals as PostgreSQL prints them: {@code 1 year 2 mons -3 days +04:05:06}, or {@code P1Y2M-3DT4H5M6S}. */
public final class Intervals {
    private static final String COUNT = "[+-]?\\d{1,19}";
    private static final Pattern WORDS =
            Pattern.compile(("(?:(?<years>%1$s) years? )?(?:(?<months>%1$s) mon(?:th)?s? )?(?:(?<days>%1$s) days? )?"
                            + "(?:(?<sign>[+-])?(?<hours>\\d{1,19}):(?<minutes>[0-5]\\d)"
                            + "(?::(?<seconds>[0-5]\\d)(?:\\.(?<fraction>\\d++))?)? )?")
                    .formatted(COUNT));
    private static final Pattern ISO =
            Pattern.compile(("P(?=.)(?:(?<years>%1$s)Y)?(?:(?<months>%1$s)M)?(?:(?<days>%1$s)D)?"
                            + "(?:T(?=.)(?:(?<hours>%1$s)H)?(?:(?<minutes>%1$s)M)?"
                            + "(?:(?<sign>[+-])?(?<seconds>\\d{1,19})(?:\\.(?<fraction>\\d++))?S)?)?")
                    .formatted(COUNT));

    private Intervals() {}

    public static boolean isInfinite(byte[] data, int at) {
        long micros = Packed.getLong(data, at);
        int extreme = micros > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
        return CalendarTime.isInfinite(micros)
                && Packed.getInt(data, at + 8) == extreme
                && Packed.getInt(data, at + 12) == extreme;
    }

    public static void put(DataType type, String text, PackedWriter out) {
        Double nonFinite = Numeral.nonFinite(text);
        if (nonFinite != null && nonFinite.isInfinite()) {
            int extreme = nonFinite > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
            out.putInterval(extreme, extreme, nonFinite > 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
            return;
        }
        boolean iso = text.startsWith("P");
        Matcher parts = iso ? ISO.matcher(text) : WORDS.matcher(text + " ");
        if (!parts.matches()) {
            throw new UnfitValueException("is not an interval");
        }
        try {
            // In ISO 8601 each part has its own sign; a clock's sign covers all of its parts.
            int sign = "-".equals(parts.group("sign")) ? -1 : 1;
            long minutes = (iso ? 1 : sign) * sum(count(parts, "hours"), 60, count(parts, "minutes"));
            long seconds = sum(minutes, 60, sign * count(parts, "seconds"));
            long micros = sum(seconds, Packed.MICROS_PER_SECOND, sign * IsoDates.fraction(parts.group("fraction")));
            CalendarTime.checkFraction(type, micros);
            int months = Math.toIntExact(sum(count(parts, "years"), 12, count(parts, "months")));
            out.putInterval(months, Math.toIntExact(count(parts, "days")), micros);
        } catch (ArithmeticException e) {
            throw UnfitValueException.outOfRange();
        }
    }

    private static long count(Matcher parts, String unit) {
        String digits = parts.group(unit);
        return digits == null ? 0 : Integers.parse(digits);
    }

    private static long sum(long large, long smallPerLarge, long small) {
        return Math.addExact(Math.multiplyExact(large, smallPerLarge), small);
    }
}
