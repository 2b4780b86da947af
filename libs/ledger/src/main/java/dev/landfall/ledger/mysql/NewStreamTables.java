package dev.landfall.ledger.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.ledger.Load;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Shows readers the tables that streams create. A stream's rows must commit with its position, which a rename cannot do.
 * So they commit under the load's hidden name, with an intent, and whoever finds that intent finishes the rename.
 */
public final class NewStreamTables {
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1017, 1146);

    private final Session session;
    private final DdlIntentLog log;
    private final WorkTables work;

    public NewStreamTables(Session session, MySqlLedger ledger) {
        this.session = session;
        this.log = new DdlIntentLog(session, ledger);
        this.work = new WorkTables(ledger);
    }

    /** Fails unless the login may give a table the target's name. The server checks that before it misses the table. */
    public void checkMayName(Load load) {
        try {
            work.rename(session, work.old(load.id()), load.target());
        } catch (LandfallException e) {
            if (!NO_SUCH_TABLE.contains(MySqlDialect.errorCode(e))) {
                throw e;
            }
        }
    }

    /**
     * Commits the session's transaction, which has published the load in its new table, and then renames that.
     *
     * @param mayBeOlder asked after the commit: whether a reader's snapshot may be older than that
     */
    public void commitAndShow(Load load, String stream, BooleanSupplier mayBeOlder) {
        DdlIntent intent = new DdlIntent(load, null, null, stream);
        log.lock(load.id()).briefly(() -> {
            if (TableDefinition.exists(session, load.target())) {
                throw LandfallException.retryable(
                        load.target() + " was created by someone else during its first load.");
            }
            log.add(intent);
            session.commit();
            show(intent, mayBeOlder);
        });
    }

    /** Needs no hold on the tables, since their loads are published. */
    void showAll(String stream) {
        for (DdlIntent intent : log.all()) {
            try {
                if (stream.equals(intent.stream())) {
                    log.lock(intent.loadId()).briefly(() -> show(intent));
                }
            } catch (LandfallException e) {
                // The stream's other tables go on, and this one's next load meets the same error.
                if (e.kind() == LandfallException.Kind.TRANSIENT) {
                    throw e;
                }
            }
        }
    }

    /** Belongs under the load's lock. */
    void show(DdlIntent intent) {
        show(intent, () -> true);
    }

    private void show(DdlIntent intent, BooleanSupplier mayBeOlder) {
        TablePath filled = work.fresh(intent.loadId());
        if (TableDefinition.exists(session, filled)) {
            if (TableDefinition.exists(session, intent.target())) {
                throw LandfallException.failed(
                        "%s was created by someone else, while its first rows wait in %s for that name. Rename or drop the other table."
                                .formatted(intent.target(), filled));
            }
            if (mayBeOlder.getAsBoolean()) {
                work.rebuild(session, filled);
            }
            work.rename(session, filled, intent.target());
        }
        log.forget(intent.loadId());
    }
}
