package dev.landfall.ledger.mysql;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.util.Retry;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.jdbc.LoadEntries;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs DDL on a target table so that a crash at any point can be recovered from. DDL commits by itself in MySQL, so the
 * intent goes into the ledger first. Settling an intent means looking at what became of the table and recording that.
 * The work is the same whether the run itself or the next run does it.
 *
 * <p>Intents are written, carried out and settled under the load's named lock, and written only while the run holds the
 * table. A run that takes a table over therefore either stops the intent from being written, or finds the intent and
 * waits for its end.
 */
public final class RecoverableDdl {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final int LOCK_WAIT_TIMEOUT = 1205;

    private static final Duration PAUSE = Duration.ofMillis(500);

    private final Session session;
    private final MySqlLedger ledger;
    private final WorkTables work;
    private final DdlIntentLog log;

    /** What the ledger is to say once a filled table has taken the target's name. */
    public record Outcome(Purpose.Sync purpose, TableModel model, List<String> ddl, RowCounts counts) {}

    /** The session must not be in a transaction. */
    public RecoverableDdl(Session session, MySqlLedger ledger) {
        this.session = session;
        this.ledger = ledger;
        this.work = new WorkTables(ledger);
        this.log = new DdlIntentLog(session, ledger);
    }

    /**
     * Puts a filled table in the target's place and records the load as published. Returns false if the target stayed
     * in use for too long.
     */
    public boolean swap(Load load, TablePath filled, boolean replaces, Outcome outcome, Duration timeout) {
        String target = SQL.quote(load.target());
        return carryOut(
                new DdlIntent(load, new DdlIntent.Swap(filled, replaces, outcome), null, null),
                "rename table " + (replaces ? target + " to " + SQL.quote(work.old(load.id())) + ", " : "")
                        + SQL.quote(filled) + " to " + target,
                timeout);
    }

    /** Alters the target and logs the statement. Returns false if the target stayed in use for too long. */
    public boolean alter(Load load, String statement, Duration timeout) {
        DdlIntent.Alter alter = new DdlIntent.Alter(statement, TableDefinition.of(session, load.target()));
        return carryOut(new DdlIntent(load, null, alter, null), statement, timeout);
    }

    /** Gives the load's empty new table the target's name. It is dropped again unless {@link #keepCreated} commits. */
    public void create(Load load) {
        log.lock(load.id()).around(() -> {
            session.transact(() -> log.add(new DdlIntent(load, null, null, null)));
            work.rename(session, work.fresh(load.id()), load.target());
        });
    }

    /** The caller must be in the transaction that publishes the load. */
    public void keepCreated(Load load) {
        log.forget(load.id());
    }

    private boolean carryOut(DdlIntent intent, String statement, Duration timeout) {
        AtomicBoolean done = new AtomicBoolean();
        Retry.Attempts attempts = Retry.every(PAUSE).within(timeout).start();
        log.lock(intent.loadId()).around(() -> {
            session.transact(() -> log.add(intent));
            done.set(attempt(statement));
            while (!done.get() && attempts.canRetry()) {
                LockSupport.parkNanos(attempts.countFailure().toNanos());
                log.entries(intent, intent.runId()).fence(session);
                done.set(attempt(statement));
            }
            settle(intent, intent.runId());
        });
        return done.get();
    }

    /** New readers queue behind DDL that waits for an old one, so it waits for the least time that MySQL allows. */
    private boolean attempt(String statement) {
        session.execute("set lock_wait_timeout = 1");
        boolean done = true;
        try {
            session.execute(statement);
        } catch (LandfallException e) {
            if (MySqlDialect.errorCode(e) != LOCK_WAIT_TIMEOUT) {
                throw e;
            }
            done = false;
        }
        session.execute("set lock_wait_timeout = " + MySqlDialect.LOCK_WAIT_SECONDS);
        return done;
    }

    /** Settles what earlier runs left open on the tables that a run has just taken. */
    void recover(long runId, Collection<TablePath> targets) {
        for (DdlIntent found : log.all()) {
            if (targets.contains(found.target())) {
                log.lock(found.loadId())
                        .around(() -> log.of(found.loadId()).ifPresent(intent -> settle(intent, runId)));
            }
        }
    }

    /** Settles what a load that failed has left open. */
    public void settle(long loadId) {
        log.lock(loadId).around(() -> log.of(loadId).ifPresent(intent -> settle(intent, intent.runId())));
    }

    private void settle(DdlIntent intent, long holder) {
        if (intent.stream() != null) {
            new NewStreamTables(session, ledger).show(intent);
            return;
        }
        LoadEntries entries = log.entries(intent, holder);
        TablePath target = intent.target();
        DdlIntent.Swap swap = intent.swap();
        DdlIntent.Alter alter = intent.alter();
        entries.fence(session);
        if (swap == null && alter == null && wasCreated(intent)) {
            session.execute("drop table " + SQL.quote(target));
        }
        boolean swapped =
                swap != null && !exists(swap.filled()) && exists(swap.replaces() ? work.old(intent.loadId()) : target);
        boolean altered =
                alter != null && exists(target) && !alter.before().equals(TableDefinition.of(session, target));
        session.begin();
        if (swap != null && swapped) {
            Outcome outcome = swap.outcome();
            entries.published(session, outcome.model(), outcome.ddl(), outcome.counts());
        } else if (alter != null && altered) {
            entries.altered(session, alter.statement());
        }
        log.forget(intent.loadId());
        session.commit();
    }

    /** A user may have put a table of their own in its place since. */
    private boolean wasCreated(DdlIntent intent) {
        return !exists(work.fresh(intent.loadId()))
                && exists(intent.target())
                && TableDefinition.of(session, intent.target())
                        .column(ControlColumns.RUN_ID.name())
                        .isPresent();
    }

    private boolean exists(TablePath table) {
        return TableDefinition.exists(session, table);
    }
}
