package dev.landfall.ledger.jdbc;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Session;

/**
 * Creates the ledger, and migrates a ledger from an earlier release. Only a command that writes does so. A command that
 * only reads uses the ledger in the format that it has, because its login may lack the right to change it.
 */
final class LedgerFormat {
    static final int CURRENT = 2;

    private LedgerFormat() {}

    /** The format that the target holds, or 0 if it has no ledger. */
    static int stored(Session session, LedgerSql sql) {
        if (!sql.dialect().exists(session)) {
            return 0;
        }
        long format = session.number(sql.of("select coalesce(max(version), 0) from @format"));
        if (format > CURRENT) {
            throw LandfallException.usage("The target's ledger has format " + format + ", but this Landfall knows only "
                    + CURRENT + ". Upgrade Landfall.");
        }
        return (int) format;
    }

    static void migrate(Session session, LedgerSql sql) {
        if (stored(session, sql) == CURRENT) {
            return;
        }
        sql.dialect().exclusively(session, () -> {
            for (int format = stored(session, sql) + 1; format <= CURRENT; format++) {
                sql.dialect().migrate(session, format);
                session.execute(sql.of("insert into @format (version) values (?)"), format);
            }
        });
    }
}
