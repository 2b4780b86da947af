package dev.landfall.reader.generic;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A number is missing between a cursor's position and the newest value, and a row that is yet to commit may have it. The
 * position stays before the gap until a read begins at or after the due time.
 */
record NumberGap(BigDecimal newest, Instant due) {
    private static final Pattern TEXT = Pattern.compile(" then (-?[\\d.]+) at (\\d{1,12})$");

    static Optional<NumberGap> in(String position) {
        Matcher parts = TEXT.matcher(position);
        return parts.find()
                ? Optional.of(new NumberGap(
                        new BigDecimal(parts.group(1)), Instant.ofEpochSecond(Long.parseLong(parts.group(2)))))
                : Optional.empty();
    }

    static String without(String position) {
        return TEXT.matcher(position).replaceFirst("");
    }

    /** What follows the position. */
    String text() {
        return " then " + newest.toPlainString() + " at " + due.getEpochSecond();
    }
}
