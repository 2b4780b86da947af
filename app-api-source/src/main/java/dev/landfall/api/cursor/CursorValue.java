package dev.landfall.api.cursor;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.api.option.ApiOptions;
import dev.landfall.connector.error.LandfallException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A value of the records' cursor field. It is a number or an ISO 8601 time, since nothing else has a known order.
 *
 * @param rank the number, or the time's seconds since 1970, as if in UTC when it has no zone
 */
record CursorValue(String text, Kind kind, BigDecimal rank) implements Comparable<CursorValue> {
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,40}(\\.\\d{1,20})?");
    private static final Pattern TIME =
            Pattern.compile("(?<date>\\d{4}-\\d\\d-\\d\\d)(?:(?<gap>[T ])(?<time>\\d\\d:\\d\\d(?::\\d\\d)?)"
                    + "(?<rest>(?<fraction>\\.\\d{1,12})? ?(?<zone>Z|[+-]\\d\\d(?::?\\d\\d)?)?))?");
    private static final Duration WIDEST_OFFSET = Duration.ofHours(14);

    /** Seconds since 1970 reach this only in the year 5138, and milliseconds passed it in 1973. */
    private static final BigDecimal MILLISECONDS_FROM = new BigDecimal("1e11");

    enum Kind {
        NUMBER,
        DATE,
        LOCAL_TIME,
        INSTANT
    }

    static Optional<CursorValue> parse(String text) {
        if (NUMBER.matcher(text).matches()) {
            return Optional.of(new CursorValue(text, Kind.NUMBER, new BigDecimal(text)));
        }
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        Kind kind =
                parts.group("time") == null ? Kind.DATE : parts.group("zone") == null ? Kind.LOCAL_TIME : Kind.INSTANT;
        try {
            BigDecimal fraction = new BigDecimal(requireNonNullElse(parts.group("fraction"), "0"));
            return Optional.of(new CursorValue(
                    text, kind, fraction.add(BigDecimal.valueOf(moment(parts).toEpochSecond()))));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private static OffsetDateTime moment(Matcher parts) {
        return OffsetDateTime.of(
                LocalDate.parse(parts.group("date")),
                LocalTime.parse(requireNonNullElse(parts.group("time"), "00:00")),
                ZoneOffset.of(requireNonNullElse(parts.group("zone"), "Z")));
    }

    private Matcher parts() {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            throw LandfallException.usage(ApiOptions.CURSOR_FORMAT + " is for a cursor that is a time, not a number.");
        }
        return parts;
    }

    /** An earlier value that is spelt alike: by the given time, and by at least one, one second, or one day of a date. */
    CursorValue before(Duration time) {
        if (kind == Kind.NUMBER) {
            long step = Math.max(1, rank.compareTo(MILLISECONDS_FROM) < 0 ? time.toSeconds() : time.toMillis());
            BigDecimal earlier = rank.subtract(BigDecimal.valueOf(step));
            String digits = (rank.signum() >= 0 ? earlier.max(BigDecimal.ZERO) : earlier).toPlainString();
            return parse("0".repeat(text.startsWith("0") ? text.length() - digits.length() : 0) + digits)
                    .orElse(this);
        }
        Matcher parts = parts();
        OffsetDateTime earlier = moment(parts).minusSeconds(Math.max(1, time.toSeconds()));
        String clock = kind == Kind.DATE
                ? ""
                : parts.group("gap")
                        + DateTimeFormatter.ISO_LOCAL_TIME
                                .format(earlier)
                                .substring(0, parts.group("time").length())
                        + parts.group("rest");
        return parse(earlier.toLocalDate() + clock).orElse(this);
    }

    /** In the user's format. Whatever that leaves out is cut, so the result is never later. */
    String format(String format) {
        OffsetDateTime moment = moment(parts());
        if (format.matches("epoch(-ms)?")) {
            // Of all the zones that a time without one may be in, the earliest misses nothing.
            long seconds = moment.toEpochSecond() - slack();
            return Long.toString(format.equals("epoch") ? seconds : seconds * 1000);
        }
        try {
            return DateTimeFormatter.ofPattern(format, Locale.US)
                    .format(kind == Kind.INSTANT ? moment : moment.toLocalDateTime());
        } catch (DateTimeException | IllegalArgumentException e) {
            throw LandfallException.usage(
                    "%s cannot write %s as %s. Give epoch, epoch-ms, or a pattern like yyyy-MM-dd."
                            .formatted(ApiOptions.CURSOR_FORMAT, text, format));
        }
    }

    /** This as a time, if it has the digits of this era's seconds or milliseconds since 1970. */
    CursorValue asTime() {
        return text.matches("[1-9](\\d{9}|\\d{12})(\\.\\d+)?")
                ? new CursorValue(
                        text, Kind.INSTANT, rank.compareTo(MILLISECONDS_FROM) < 0 ? rank : rank.movePointLeft(3))
                : this;
    }

    private long slack() {
        return kind == Kind.INSTANT ? 0 : WIDEST_OFFSET.toSeconds();
    }

    /** Whether this is a time that had come by then, in whatever zone it is. */
    boolean isSurelyBefore(Instant then) {
        return kind != Kind.NUMBER && rank.longValue() + slack() <= then.getEpochSecond();
    }

    boolean isSurelyAfter(Instant then) {
        return kind != Kind.NUMBER && rank.longValue() - slack() > then.getEpochSecond();
    }

    @Override
    public int compareTo(CursorValue other) {
        return rank.compareTo(other.rank);
    }
}
