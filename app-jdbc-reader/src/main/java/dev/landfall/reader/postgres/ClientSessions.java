package dev.landfall.reader.postgres;

import dev.landfall.connector.Endpoint;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.postgres.ClientDefaults;
import dev.landfall.jdbc.postgres.PostgresDialect;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The sessions in which views and the user's SQL are evaluated. They have the zone and the order of day and month that the
 * server gives its own client, but the job's zone if it names one. They are opened on first use. Thread-safe.
 */
final class ClientSessions implements AutoCloseable {
    /** A zone of one offset in POSIX's form, which counts westwards: {@code <+08>-08} or {@code GMT-8}. */
    private static final Pattern POSIX_OFFSET = Pattern.compile("(?:<[^>]*>|[A-Za-z]*)([-+]?)(\\d{1,2})(?::(\\d\\d))?");

    private final Endpoint endpoint;
    private final Database plain;
    private final Snapshot plainSnapshot;
    private final int sessions;
    private final @Nullable ZoneId jobZone;
    private @Nullable ClientDefaults defaults;
    private volatile @Nullable Snapshot snapshot;

    ClientSessions(Endpoint endpoint, Snapshot plainSnapshot, int sessions, @Nullable ZoneId jobZone) {
        this.endpoint = endpoint;
        this.plain = plainSnapshot.database();
        this.plainSnapshot = plainSnapshot;
        this.sessions = sessions;
        this.jobZone = jobZone;
    }

    /** The source's snapshot, as these sessions join it. */
    synchronized Snapshot snapshot() {
        Snapshot joined = snapshot;
        if (joined == null) {
            Map<String, String> settings = Map.of(
                    "TimeZone",
                    jobZone == null ? defaults().timeZone() : PostgresDialect.timeZone(jobZone),
                    "DateStyle",
                    defaults().dateStyle().replaceFirst("^[^,]*", "ISO"));
            joined = plainSnapshot.joinedFrom(Database.open(endpoint, PostgresDialect.poolable(settings), sessions));
            snapshot = joined;
        }
        return joined;
    }

    /** Empty for a zone that only PostgreSQL can spell, such as a POSIX rule with daylight saving time. */
    synchronized Optional<ZoneId> zone() {
        if (jobZone != null) {
            return Optional.of(jobZone);
        }
        String name = defaults().timeZone();
        Matcher posix = POSIX_OFFSET.matcher(name);
        if (posix.matches()) {
            int sign = posix.group(1).equals("-") ? 1 : -1;
            int minutes = posix.group(3) == null ? 0 : Integer.parseInt(posix.group(3));
            return Optional.of(ZoneOffset.ofHoursMinutes(sign * Integer.parseInt(posix.group(2)), sign * minutes));
        }
        return ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(ZoneId::of);
    }

    private ClientDefaults defaults() {
        if (defaults == null) {
            defaults = ClientDefaults.of(plain, endpoint);
        }
        return defaults;
    }

    @Override
    public void close() {
        Snapshot joined = snapshot;
        if (joined != null) {
            joined.database().close();
        }
    }
}
