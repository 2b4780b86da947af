package dev.landfall.writer.mysql;

import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.writer.TableDesign;
import java.util.function.Supplier;

/** Runs the user's statements and conditions, and a table's defaults and triggers, in the server's own zone if the load asks for that. */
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
        if (design.plan().localZone() == null) {
            return work.get();
        }
        String before = session.texts("select @@time_zone").get(0);
        session.execute(MySqlDialect.SERVER_TIME);
        try {
            return work.get();
        } finally {
            session.execute("set time_zone = " + MySqlDialect.INSTANCE.literal(before));
        }
    }
}
