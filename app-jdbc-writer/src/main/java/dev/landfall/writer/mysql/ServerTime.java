package dev.landfall.writer.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.source.SqlZone;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.ZoneOffsets;
import dev.landfall.writer.TableDesign;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs the user's statements and conditions, and a table's defaults and triggers, in the zone that the load asks for. */
final class ServerTime {
    private ServerTime() {}

    static void during(Session session, TableDesign design, Runnable work) {
        get(session, design, () -> {
            work.run();
            return true;
        });
    }

    /** The ledger is written in UTC, so the session gets its zone back whatever happens. */
    static <T> T get(Session session, TableDesign design, Supplier<T> work) {
        SqlZone zone = design.plan().zone();
        if (zone == null || zone.named() == null) {
            return work.get();
        }
        String before = session.texts("select @@time_zone").get(0);
        session.execute(
                zone.local()
                        ? MySqlDialect.SERVER_TIME
                        : "set time_zone = "
                                + MySqlDialect.INSTANCE.literal(
                                        setting(session, design, zone.named()).orElse(before)));
        try {
            return work.get();
        } finally {
            session.execute("set time_zone = " + MySqlDialect.INSTANCE.literal(before));
        }
    }

    /** Empty if the server does not know the zone. A slice by a TIMESTAMP would then delete rows of its neighbour. */
    private static Optional<String> setting(Session session, TableDesign design, ZoneId zone) {
        Optional<String> setting = ZoneOffsets.setting(session, zone);
        if (setting.isEmpty()
                && design.write() instanceof Write.Replace replace
                && design.written().columns().stream()
                        .anyMatch(column ->
                                column.type().kind() == TypeKind.INSTANT && replace.sliceMentions(column.name()))) {
            throw LandfallException.usage(
                    "The job's zone is %s, which the target does not know, so it cannot evaluate --replace-where in that zone. Load the zones there with mysql_tzinfo_to_sql, or give --zone an offset such as +01:00."
                            .formatted(zone));
        }
        return setting;
    }
}
