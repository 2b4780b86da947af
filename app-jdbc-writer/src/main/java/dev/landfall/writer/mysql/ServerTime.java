package dev.landfall.writer.mysql;

import dev.landfall.core.source.SqlZone;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.ZoneOffsets;
import dev.landfall.writer.TableDesign;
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
        // In a zone that the server does not know, the slice's check rejects whatever rows the difference would
        // misplace.
        session.execute(
                zone.local()
                        ? MySqlDialect.SERVER_TIME
                        : "set time_zone = "
                                + MySqlDialect.INSTANCE.literal(ZoneOffsets.setting(session, zone.named())
                                        .orElse(before)));
        try {
            return work.get();
        } finally {
            session.execute("set time_zone = " + MySqlDialect.INSTANCE.literal(before));
        }
    }
}
