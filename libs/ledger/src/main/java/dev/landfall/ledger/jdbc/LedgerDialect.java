package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.OffsetStore;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The SQL and the locks that differ between the databases that can hold a ledger. {@link JdbcLedger} and its helpers
 * call it.
 */
public interface LedgerDialect {
    /** Returns the text that precedes the name of each of the ledger's tables. */
    String prefix();

    /**
     * Returns whether the ledger belongs to a target elsewhere. It then has further columns, and runs no DDL for the
     * target.
     */
    boolean isDetached();

    /** The most characters that the ledger can keep of a table's name. */
    default int longestTableName() {
        return Integer.MAX_VALUE;
    }

    boolean exists(Session session);

    /** Migrates the ledger to this format from the previous one. */
    void migrate(Session session, int format);

    /** Runs the work in a transaction under the ledger's lock, which only one session can hold at a time. */
    void exclusively(Session session, Runnable work);

    /** Runs an INSERT of one row, and returns the {@code id} that it got. */
    long insert(Session session, String sql, @Nullable Object... parameters);

    /** Returns the clause that makes an INSERT update these columns when a row with the same primary key exists. */
    String onDuplicate(String key, List<String> columns);

    /** Returns the clause that keeps the rows of a SELECT from changing until the transaction ends. */
    String shareLock();

    /** Returns an expression for the current time, rather than the time at which the transaction began. */
    String now();

    /** Returns an expression that converts a time to milliseconds since 1970. */
    String epochMillis(String time);

    /** See {@link DdlRunner}. */
    void runDdl(Session session, List<String> statements, DdlScope scope);

    /** Takes a run's lock, which the server releases when this session ends. */
    void lockRun(Session session, long runId);

    boolean isRunLocked(Session session, long runId);

    /** Ends the sessions that a lost process left on the server, since they may hold locks for a long time yet. */
    void endSessions(Session session, String tag);

    /**
     * Completes or undoes the DDL that dead runs left half done on the tables that a run has just claimed. Only a
     * database in which DDL commits by itself needs this.
     */
    default void recover(Session session, long runId, Collection<TablePath> targets) {}

    /** Implements {@link OffsetStore#showNewTables}. Only a database in which DDL commits by itself needs this. */
    default void showNewTables(Session session, String stream) {}

    /** Fails if the server would not take a value of this size in a statement. */
    default void checkSize(Session session, String what, long bytes) {}
}
