package dev.landfall.transform;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How an expression compares text. Its dates are text too, and one moment has many spellings. */
final class TextOrder {

    private static final Pattern MOMENT = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)(Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");

    private TextOrder() {}

    static int compare(String left, String right) {
        Instant first = moment(left);
        Instant second = first == null ? null : moment(right);
        return first == null || second == null ? left.compareTo(right) : first.compareTo(second);
    }

    private static @Nullable Instant moment(String text) {
        Matcher parts = MOMENT.matcher(text);
        try {
            return parts.matches()
                    ? LocalDate.parse(parts.group(1))
                            .atTime(LocalTime.parse(requireNonNullElse(parts.group(2), "00:00")))
                            .toInstant(ZoneOffset.of(requireNonNullElse(parts.group(3), "Z")))
                    : null;
        } catch (DateTimeException e) {
            return null;
        }
    }
}
