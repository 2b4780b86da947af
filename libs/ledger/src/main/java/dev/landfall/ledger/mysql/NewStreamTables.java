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
 * Makes the tables that streams create visible to readers. A stream's rows must commit with its offsets, and a rename
 * cannot be part of that transaction. The rows therefore commit under the load's hidden table name, together with an
 * intent, and whichever run finds the intent finishes the rename.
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

    /**
     * Fails unless the login may give a table the target's name. This tries to rename a table that does not exist,
     * because the server checks privileges first.
     */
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
     * Commits the session's transaction, which has published the load in its new table, and then renames that table.
     *
     * @param mayBeOlder is asked after the commit whether a reader's snapshot may be older than the commit
     */
    public void commitAndShow(Load load, String stream, BooleanSupplier mayBeOlder) {
        DdlIntent intent = new DdlIntent(load, null, null, stream);
        log.lock(load.id()).aroundWithIdleTimeout(() -> {
            if (TableDefinition.exists(session, load.target())) {
                throw LandfallException.retryable(
                        load.target() + " was created by someone else during its first load.");
            }
            log.add(intent);
            session.commit();
            show(intent, mayBeOlder);
        });
    }

    /** Finishes a stream's renames. The run need not hold the tables, because their loads are already published. */
    void showAll(String stream) {
        for (DdlIntent intent : log.all()) {
            try {
                if (stream.equals(intent.stream())) {
                    log.lock(intent.loadId()).aroundWithIdleTimeout(() -> show(intent));
                }
            } catch (LandfallException e) {
                // The stream's other tables go on, and this one's next load meets the same error.
                if (e.kind() == LandfallException.Kind.TRANSIENT) {
                    throw e;
                }
            }
        }
    }

    /** The caller must hold the load's lock. */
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
