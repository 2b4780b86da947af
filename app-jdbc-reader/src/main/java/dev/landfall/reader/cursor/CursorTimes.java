package dev.landfall.reader.cursor;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.schema.TypeKind;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Times as a cursor has them, and what the world's wall clocks may show at an instant. */
final class CursorTimes {
    static final ZoneOffset WESTMOST = ZoneOffset.ofHours(-12);
    static final ZoneOffset EASTMOST = ZoneOffset.ofHours(14);
    private static final LocalDateTime EARLIEST = LocalDateTime.of(1, 1, 1, 0, 0);
    private static final Pattern ISO = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(Z|[-+][\\d:]+)?)?");

    private CursorTimes() {}

    /** An ISO date or time; in UTC if it has an offset. Empty for anything else, such as infinity. */
    static Optional<LocalDateTime> parse(String text) {
        Matcher parts = ISO.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            return Optional.of(LocalDate.parse(parts.group(1))
                    .atTime(LocalTime.parse(requireNonNullElse(parts.group(2), "00:00")))
                    .minusSeconds(ZoneOffset.of(requireNonNullElse(parts.group(3), "Z"))
                            .getTotalSeconds()));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /** Rounds down to what the kind holds. */
    static String format(LocalDateTime time, TypeKind kind) {
        LocalDateTime held = time.isBefore(EARLIEST) ? EARLIEST : time.truncatedTo(ChronoUnit.MICROS);
        return kind == TypeKind.DATE
                ? held.toLocalDate().toString()
                : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(held).replace('T', ' ');
    }

    /** Whether a clock in some zone has shown the time within the last while. */
    static boolean justShown(LocalDateTime time, Instant now, Duration within) {
        return zones().map(zone -> LocalDateTime.ofInstant(now, zone.getOffset(now)))
                .anyMatch(clock -> !time.isBefore(clock.minus(within)) && !time.isAfter(clock.plus(within)));
    }

    /** The start of the hour that holds the time, if clocks in some zone are now going through that hour twice. */
    static Optional<LocalDateTime> repeatingSince(LocalDateTime time, Instant now, Duration lookBack) {
        Instant lately = now.minus(lookBack).minus(Duration.ofHours(2));
        return zones().flatMap(zone -> Stream.ofNullable(zone.nextTransition(lately)))
                .filter(change -> change.isOverlap()
                        && now.isAfter(change.getInstant().plus(change.getDuration()))
                        && now.isBefore(
                                change.getInstant().minus(change.getDuration()).plus(lookBack))
                        && !time.isBefore(change.getDateTimeAfter())
                        && !time.isAfter(change.getDateTimeBefore()))
                .map(ZoneOffsetTransition::getDateTimeAfter)
                .min(Comparator.naturalOrder());
    }

    private static Stream<ZoneRules> zones() {
        return ZoneId.getAvailableZoneIds().stream().map(id -> ZoneId.of(id).getRules());
    }
}
