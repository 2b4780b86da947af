package dev.landfall.cdc.postgres;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Database;

/**
 * Keeps from the target whatever a crash of the source could still undo. Under {@code synchronous_commit = off} a query
 * sees a commit before it is on disk, whereas the log delivers the commit only afterwards.
 */
final class Durability {
    /** A server that has crashed writes other WAL at the same positions, but has lost the slot's connection. */
    private static final String FLUSHED =
            "select pg_current_wal_flush_lsn() - '0/0' >= ? from pg_replication_slots where slot_name = ?::name and active";

    private final Database database;
    private final String slot;
    private long seen;

    Durability(Database database, String slot) {
        this.database = database;
        this.slot = slot;
    }

    /** Records that something which a query has seen is about to be sent. */
    void saw() {
        seen = database.call(session -> session.number("select pg_current_wal_insert_lsn() - '0/0'"));
    }

    /** Returns once everything that was recorded is on the source's disk. */
    void await() {
        if (seen != 0 && !isFlushed()) {
            // WAL that no commit follows can stay in memory for a long time.
            database.transact(session -> session.execute("select txid_current()"));
            while (!isFlushed()) {
                PostgresLog.pause(PostgresLog.RECHECK_MILLIS);
            }
        }
        seen = 0;
    }

    private boolean isFlushed() {
        return database.call(session -> session.first(FLUSHED, row -> row.getBoolean(1), seen, slot))
                .orElseThrow(() -> LandfallException.retryable("The connection to the source's log is lost."));
    }
}
