package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.OffsetStore;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What differs between databases in keeping the ledger. */
public interface LedgerDialect {
    /** What stands before the name of each of the ledger's tables. */
    String prefix();

    /** Whether the ledger is that of a target elsewhere. It then has further columns, and runs no DDL for the target. */
    boolean isDetached();

    boolean exists(Session session);

    /** Takes the ledger from the format before this one to this one. */
    void migrate(Session session, int format);

    /** Runs the work in a transaction, while no other process runs any work this way. */
    void exclusively(Session session, Runnable work);

    /** Runs an INSERT of one row, and returns the {@code id} that it got. */
    long insert(Session session, String sql, @Nullable Object... parameters);

    /** What follows an INSERT so that it updates these columns of a row that has its primary key already. */
    String onDuplicate(String key, List<String> columns);

    /** What follows a SELECT so that its rows cannot change until the transaction ends. */
    String shareLock();

    /** An expression for the time now, however long ago the transaction began. */
    String now();

    /** An expression for a time in milliseconds since 1970. */
    String epochMillis(String time);

    /** See {@link DdlRunner}. */
    void runDdl(Session session, List<String> statements, DdlScope scope);

    /** Takes a run's lock, which the server releases when this session ends. */
    void lockRun(Session session, long runId);

    boolean isRunLocked(Session session, long runId);

    /** Ends the sessions that a lost process left on the server, since they may hold locks for a long time yet. */
    void endSessions(Session session, String tag);

    /** Completes or undoes what dead runs left half done on the tables that a run has just taken, where DDL commits by itself. */
    default void heal(Session session, long runId, Collection<TablePath> targets) {}

    /** Does what {@link OffsetStore#showNewTables} says, where DDL commits by itself. */
    default void showNewTables(Session session, String stream) {}

    /** Fails if the server would not take a value of this size in a statement. */
    default void checkSize(Session session, String what, long bytes) {}
}
