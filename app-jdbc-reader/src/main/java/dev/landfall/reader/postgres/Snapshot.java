package dev.landfall.reader.postgres;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.connection.Database;
import dev.landfall.jdbc.connection.RoundTrip;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.jdbc.postgres.PostgresPooler;
import dev.landfall.reader.table.SessionReader;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The exported snapshot that every split's transaction joins, so that all read as of one moment. The session that keeps
 * it alive touches no table, so it locks none.
 */
final class Snapshot implements AutoCloseable {
    private static final String REPEATABLE_READ = "set local transaction isolation level repeatable read";

    private final Database database;
    private final PooledReads reads;
    private final @Nullable Snapshot original;
    private @Nullable Session keeper;
    private String name = "";
    private boolean borrowed;

    Snapshot(Database database) {
        this(database, null);
    }

    private Snapshot(Database database, @Nullable Snapshot original) {
        this.original = original;
        this.database = database;
        this.reads = original == null ? new PooledReads(database) : original.reads;
    }

    /** The same moment, for the sessions of another pool on the same database. */
    Snapshot joinedFrom(Database other) {
        return new Snapshot(other, this);
    }

    Database database() {
        return database;
    }

    /** Whether the sessions are not the source's usual ones, and so may be in another zone than UTC. */
    boolean isJoined() {
        return original != null;
    }

    /** False behind a pooler that has only one connection free, since keeping the snapshot would take that one. */
    synchronized boolean canBeShared() {
        return borrowed || (original == null ? reads.allowTwoAtOnce() : original.canBeShared());
    }

    /**
     * Starts a read as of the snapshot, or as of one of its own if none can be shared.
     *
     * @param check sends the round trip that fixes the transaction's snapshot
     */
    SplitReader read(TableSchema model, BiConsumer<Session, RoundTrip> check, SessionReader.Query query) {
        String joining = canBeShared()
                ? REPEATABLE_READ + "; set transaction snapshot " + PostgresDialect.INSTANCE.literal(name())
                : REPEATABLE_READ;
        return reads.open(
                database,
                model,
                session -> {
                    try {
                        check.accept(session, new RoundTrip(session).execute(joining));
                    } catch (LandfallException e) {
                        // The server does not say which statement it has refused.
                        if (!PostgresPooler.isWaitTimeout(e)) {
                            requireAlive(session, joining);
                        }
                        throw e;
                    }
                },
                query);
    }

    /** Takes the snapshot, if this is the first call. */
    synchronized String name() {
        if (original != null && !borrowed) {
            return original.name();
        }
        if (keeper == null && !borrowed) {
            Session session = database.session();
            try {
                session.begin();
                RoundTrip trip = new RoundTrip(session).execute(REPEATABLE_READ);
                List<String> exported = trip.query("select pg_export_snapshot()", row -> row.getString(1));
                trip.send();
                name = exported.get(0);
            } catch (RuntimeException e) {
                session.discard();
                throw e;
            }
            keeper = session;
        }
        return name;
    }

    /** Stands for a snapshot that another process keeps alive. */
    synchronized void borrow(String others) {
        name = others;
        borrowed = true;
    }

    /** Runs a query of one value as of the snapshot. */
    synchronized String ask(String query) {
        name();
        return requireNonNull(keeper).texts(query).get(0);
    }

    private static void requireAlive(Session session, String joining) {
        try {
            session.execute("rollback; begin; " + joining);
        } catch (LandfallException e) {
            throw new LandfallException(
                    LandfallException.Kind.TRANSIENT,
                    "The snapshot that the splits share is lost. " + e.getMessage(),
                    e);
        }
    }

    @Override
    public synchronized void close() {
        if (keeper != null) {
            keeper.close();
            keeper = null;
        }
    }
}
