package dev.landfall.reader.mysql;

import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.ZoneOffsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings that give the user's SQL its meaning: those of the server's own client, but in the job's zone if it names one.
 *
 * @param timeZone the value for {@code time_zone}; null if the server has no way to work in the job's zone
 * @param modes the parts of the server's {@code sql_mode} that change what an expression means
 */
record ClientSettings(@Nullable String timeZone, ZoneOffsets offsets, List<String> modes) {
    private static final Set<String> MODES_OF_MEANING =
            Set.of("ANSI_QUOTES", "PIPES_AS_CONCAT", "HIGH_NOT_PRECEDENCE", "IGNORE_SPACE", "NO_UNSIGNED_SUBTRACTION");

    static ClientSettings of(Session session, @Nullable ZoneId jobZone) {
        List<String> global = session.query(
                        "select " + MySqlDialect.CLIENT_ZONE + ", @@global.sql_mode",
                        row -> List.of(row.getString(1), row.getString(2)))
                .get(0);
        String own = global.get(0);
        List<String> modes = Stream.of(global.get(1).split(",", -1))
                .filter(MODES_OF_MEANING::contains)
                .toList();
        if (jobZone == null) {
            return new ClientSettings(own, ZoneOffsets.ask(session, own).orElseThrow(), modes);
        }
        return new ClientSettings(ZoneOffsets.setting(session, jobZone).orElse(null), ZoneOffsets.of(jobZone), modes);
    }

    SessionZone kind() {
        if (offsets.shifts()) {
            return SessionZone.SHIFTING;
        }
        return offsets.isUtc() ? SessionZone.UTC : SessionZone.FIXED;
    }

    /** The statement that gives a session of Landfall's these settings, with or without the zone. */
    String statement(boolean withZone) {
        MySqlDialect sql = MySqlDialect.INSTANCE;
        return "set time_zone = %s, sql_mode = concat_ws(',', @@sql_mode, %s)"
                .formatted(
                        sql.literal(withZone && timeZone != null ? timeZone : "+00:00"),
                        modes.isEmpty() ? "null" : sql.literal(String.join(",", modes)));
    }
}
