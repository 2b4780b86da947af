package dev.landfall.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import dev.landfall.jdbc.connection.Session;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A zone's offsets in each week of recent years, in seconds. They stand in for its name, since most servers call their own
 * zone SYSTEM and know no other by name.
 */
public record ZoneOffsets(List<Integer> seconds) {
    private static final int WEEKS = 4 * 52;

    /** From three years ago until a year from now. Each is a Wednesday, so no clock changes near it. */
    private static final List<LocalDate> DAYS = days();

    private static List<LocalDate> days() {
        LocalDate last = LocalDate.now(ZoneOffset.UTC).plusYears(1).with(DayOfWeek.WEDNESDAY);
        return IntStream.range(0, WEEKS).mapToObj(last::minusWeeks).toList();
    }

    public static ZoneOffsets of(ZoneId zone) {
        return new ZoneOffsets(DAYS.stream()
                .map(day -> zone.getRules()
                        .getOffset(day.atStartOfDay(ZoneOffset.UTC).toInstant())
                        .getTotalSeconds())
                .toList());
    }

    /** Asks the server about a value of {@code time_zone}. Empty if it does not know that zone. */
    public static Optional<ZoneOffsets> ask(Session session, String zone) {
        String offset = "timestampdiff(second, '%1$s', convert_tz('%1$s', '+00:00', zone))";
        String list = DAYS.stream().map(offset::formatted).collect(joining(", "));
        String answer = session.texts("select concat_ws(' ', %s) from (select %s as zone) named"
                        .formatted(list, MySqlDialect.INSTANCE.literal(zone)))
                .get(0);
        return answer.isEmpty()
                ? Optional.empty()
                : Optional.of(new ZoneOffsets(
                        Stream.of(answer.split(" ", -1)).map(Integer::valueOf).toList()));
    }

    /** A value of {@code time_zone} that puts a session in this zone. Empty if the server has none. */
    public static Optional<String> setting(Session session, ZoneId zone) {
        ZoneOffsets wanted = of(zone);
        String own = session.texts("select " + MySqlDialect.CLIENT_ZONE).get(0);
        return Stream.of(zone.getId(), own)
                .filter(name -> ask(session, name).equals(Optional.of(wanted)))
                .findFirst()
                .or(() -> wanted.shifts()
                        ? Optional.empty()
                        : Optional.of(wanted.offset().getId().replace("Z", "+00:00")));
    }

    /** Whether the offset changes, as it does for daylight saving time. */
    public boolean shifts() {
        return seconds.stream().distinct().count() > 1;
    }

    public boolean isUtc() {
        return seconds.stream().allMatch(offset -> offset == 0);
    }

    private ZoneOffset offset() {
        return ZoneOffset.ofTotalSeconds(seconds.get(0));
    }

    /** A zone that has these offsets, if Java knows one. */
    public Optional<ZoneId> zone() {
        return shifts()
                ? ZoneId.getAvailableZoneIds().stream()
                        .filter(name -> name.contains("/") && !name.startsWith("SystemV"))
                        .sorted()
                        .map(ZoneId::of)
                        .filter(zone -> of(zone).equals(this))
                        .findFirst()
                : Optional.of(offset());
    }
}
