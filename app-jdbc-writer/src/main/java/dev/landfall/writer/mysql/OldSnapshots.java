package dev.landfall.writer.mysql;

import dev.landfall.jdbc.connection.Session;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * Finds out whether any transaction has a snapshot that is too old for a staging table to be renamed into place. A
 * snapshot from before the table was full would see only a part of it, and one from before it was created would get an
 * error.
 */
final class OldSnapshots {
    /** The server shows a copy of its list, and renews that only after a tenth of a second in which nobody read it. */
    private static final Duration PAUSE = Duration.ofMillis(120);

    private static final int TRIES = 8;

    private record Transaction(String name, boolean ours, boolean keepsSnapshot) {}

    private OldSnapshots() {}

    /** Waits a moment for the transactions that are open now, and returns whether they are known to have ended. */
    static synchronized boolean haveEnded(Session session) {
        Set<String> old = null;
        for (int i = 0; i < TRIES; i++) {
            List<Transaction> open =
                    TableDependencies.ifPermitted(session, () -> list(session)).orElse(null);
            if (open == null) {
                return false;
            }
            if (open.stream().anyMatch(Transaction::ours)) {
                Set<String> now = open.stream()
                        .filter(Transaction::keepsSnapshot)
                        .map(Transaction::name)
                        .collect(Collectors.toCollection(HashSet::new));
                if (old != null) {
                    now.retainAll(old);
                }
                if (now.isEmpty()) {
                    return true;
                }
                old = now;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        return false;
    }

    /** A list that has this very query in it is up to date. */
    private static List<Transaction> list(Session session) {
        session.execute("start transaction with consistent snapshot");
        List<Transaction> open = session.query(
                "select trx_query like '%" + UUID.randomUUID() + "%', concat(trx_mysql_thread_id, ' ', trx_started),"
                        + " trx_mysql_thread_id <> 0 and trx_isolation_level not like 'READ %'"
                        + " from information_schema.innodb_trx",
                row -> new Transaction(row.getString(2), row.getBoolean(1), row.getBoolean(3)));
        session.execute("commit");
        return open;
    }
}
