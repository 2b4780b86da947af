package dev.landfall.jdbc.mysql;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Job;
import dev.landfall.core.ledger.Load;
import dev.landfall.core.ledger.Purpose;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.ledger.LoadEntries;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs DDL on a target table so that a crash at any point can be healed. DDL commits by itself, so the intent goes into
 * the ledger first. Settling it looks at what became of the table and records that, and it is the same work whether the
 * run itself does it or the next one.
 *
 * <p>Intents are written, carried out and settled under the load's named lock, and written only while the run holds the
 * table. So a run that takes a table over either stops the intent from being written, or finds it and waits for its end.
 */
public final class Intents {
    private static final MySqlDialect SQL = MySqlDialect.INSTANCE;
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1017, 1146);
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final Session session;
    private final MySqlLedger ledger;
    private final WorkTables work;
    private final String intents;

    /** What the ledger is to say once a filled table has taken the target's name. */
    public record Outcome(Purpose.Sync purpose, TableModel model, List<String> ddl, RowCounts counts) {}

    private record Swap(TablePath filled, boolean replaces, Outcome outcome) {}

    private record Alter(String statement, TableDefinition before) {}

    /**
     * With none of the last three, it is to create the table empty.
     *
     * @param stream the one whose first rows are committed to the load's new table, which has yet to get its name
     */
    private record Intent(
            long loadId,
            long runId,
            TablePath target,
            @Nullable Swap swap,
            @Nullable Alter alter,
            @Nullable String stream) {
        Intent(Load load, @Nullable Swap swap, @Nullable Alter alter, @Nullable String stream) {
            this(load.id(), load.runId(), load.target(), swap, alter, stream);
        }
    }

    /** Takes a session that is in no transaction, unless a method says otherwise. */
    public Intents(Session session, MySqlLedger ledger) {
        this.session = session;
        this.ledger = ledger;
        this.work = new WorkTables(ledger);
        this.intents = ledger.prefix() + "intents";
    }

    /** Puts a filled table in the target's place and records the load as published; false if the target stays in use. */
    public boolean swap(Load load, TablePath filled, boolean replaces, Outcome outcome, Duration patience) {
        String target = SQL.quote(load.target());
        return carryOut(
                new Intent(load, new Swap(filled, replaces, outcome), null, null),
                "rename table " + (replaces ? target + " to " + SQL.quote(work.old(load.id())) + ", " : "")
                        + SQL.quote(filled) + " to " + target,
                patience);
    }

    /** Alters the target and logs the statement; false if the target stays in use. */
    public boolean alter(Load load, String statement, Duration patience) {
        Alter alter = new Alter(statement, TableDefinition.of(session, load.target()));
        return carryOut(new Intent(load, null, alter, null), statement, patience);
    }

    /** Gives the load's empty new table the target's name. It is dropped again unless {@link #keepCreated} commits. */
    public void create(Load load) {
        lock(load.id()).around(() -> {
            record(new Intent(load, null, null, null));
            rename(work.fresh(load.id()), load.target());
        });
    }

    /** Belongs in the transaction that publishes the load. */
    public void keepCreated(Load load) {
        forget(load.id());
    }

    /** Fails unless the login may give a table the target's name. The server checks that before it misses the table. */
    public void checkMayName(Load load) {
        try {
            rename(work.old(load.id()), load.target());
        } catch (LandfallException e) {
            if (!NO_SUCH_TABLE.contains(MySqlDialect.errorCode(e))) {
                throw e;
            }
        }
    }

    /**
     * Commits the transaction that publishes a stream's first rows in the load's new table, and then gives that the
     * target's name. The rows cannot commit with a rename, as they must with the stream's position.
     *
     * @param mayBeOlder asked after the commit: whether a reader's snapshot may be older than that
     */
    public void commitAndShow(Load load, String stream, BooleanSupplier mayBeOlder) {
        Intent intent = new Intent(load, null, null, stream);
        lock(load.id()).briefly(() -> {
            if (exists(load.target())) {
                throw LandfallException.retryable(
                        load.target() + " was created by someone else during its first load.");
            }
            insert(intent);
            session.commit();
            show(intent, mayBeOlder);
        });
    }

    /** Needs no hold on the tables, since their loads are published. */
    void showNewTables(String stream) {
        for (Intent found : select("true")) {
            try {
                if (stream.equals(found.stream())) {
                    lock(found.loadId()).briefly(() -> show(found, () -> true));
                }
            } catch (LandfallException e) {
                // The stream's other tables go on, and this one's next load meets the same error.
                if (e.kind() == LandfallException.Kind.TRANSIENT) {
                    throw e;
                }
            }
        }
    }

    private void show(Intent intent, BooleanSupplier mayBeOlder) {
        TablePath filled = work.fresh(intent.loadId());
        if (exists(filled)) {
            if (exists(intent.target())) {
                throw LandfallException.failed(
                        "%s was created by someone else, while its first rows wait in %s for that name. Rename or drop the other table."
                                .formatted(intent.target(), filled));
            }
            if (mayBeOlder.getAsBoolean()) {
                work.rebuild(session, filled);
            }
            rename(filled, intent.target());
        }
        forget(intent.loadId());
    }

    private void rename(TablePath from, TablePath to) {
        session.execute("rename table " + SQL.quote(from) + " to " + SQL.quote(to));
    }

    private boolean carryOut(Intent intent, String statement, Duration patience) {
        AtomicBoolean done = new AtomicBoolean();
        long deadline = System.nanoTime() + patience.toNanos();
        lock(intent.loadId()).around(() -> {
            record(intent);
            done.set(attempt(statement));
            while (!done.get() && System.nanoTime() < deadline) {
                LockSupport.parkNanos(PAUSE.toNanos());
                entries(intent, intent.runId()).fence(session);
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

    private void record(Intent intent) {
        session.transact(() -> insert(intent));
    }

    private void insert(Intent intent) {
        entries(intent, intent.runId()).fence(session);
        session.execute(
                "insert into " + intents + " (load_id, intent) values (?, ?)",
                intent.loadId(),
                JsonMapper.shared().writeValueAsString(intent));
    }

    /** Settles what earlier runs left open on the tables that a run has just taken. */
    void heal(long runId, Collection<TablePath> targets) {
        for (Intent found : select("true")) {
            if (targets.contains(found.target())) {
                lock(found.loadId())
                        .around(() -> select("load_id = " + found.loadId()).forEach(intent -> settle(intent, runId)));
            }
        }
    }

    /** Settles what a load that failed has left open. */
    public void settle(long loadId) {
        lock(loadId).around(() -> select("load_id = " + loadId).forEach(intent -> settle(intent, intent.runId())));
    }

    private void settle(Intent intent, long holder) {
        if (intent.stream() != null) {
            show(intent, () -> true);
            return;
        }
        LoadEntries entries = entries(intent, holder);
        TablePath target = intent.target();
        Swap swap = intent.swap();
        Alter alter = intent.alter();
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
        forget(intent.loadId());
        session.commit();
    }

    /** A user may have put a table of their own in its place since. */
    private boolean wasCreated(Intent intent) {
        return !exists(work.fresh(intent.loadId()))
                && exists(intent.target())
                && TableDefinition.of(session, intent.target())
                        .column(ControlColumns.RUN_ID.name())
                        .isPresent();
    }

    private LoadEntries entries(Intent intent, long holder) {
        Swap swap = intent.swap();
        // Only publishing asks for the purpose.
        Purpose purpose = swap != null
                ? swap.outcome().purpose()
                : new Purpose.Mend(new Job(new SourceName("", intent.target()), Map.of(), Map.of()), List.of());
        return LoadEntries.of(ledger, new Load(intent.loadId(), holder, intent.target(), 0, purpose));
    }

    private List<Intent> select(String condition) {
        return session.query(
                "select intent from " + intents + " where " + condition,
                row -> JsonMapper.shared().readValue(row.getString(1), Intent.class));
    }

    private void forget(long loadId) {
        session.execute("delete from " + intents + " where load_id = ?", loadId);
    }

    private boolean exists(TablePath table) {
        return TableDefinition.exists(session, table);
    }

    private NamedLock lock(long loadId) {
        return new NamedLock(session, "load " + loadId);
    }
}
