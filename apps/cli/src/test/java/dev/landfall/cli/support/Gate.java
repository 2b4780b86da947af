package dev.landfall.cli.support;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Holds a run still at a chosen write to the ledger, just before that write's transaction commits. */
public final class Gate implements AutoCloseable {
    private final TestDatabase target;
    private final Connection holder;

    private final String waiters;

    private Gate(TestDatabase target, String lock, String waiters, String... trigger) throws SQLException {
        this.target = target;
        this.waiters = waiters;
        this.holder = target.connect();
        try (Statement statement = holder.createStatement()) {
            statement.execute(lock);
        }
        target.execute(trigger);
    }

    private static Gate inPostgres(TestDatabase target, String table, String condition) throws SQLException {
        return new Gate(
                target,
                "select pg_advisory_lock(42)",
                "pg_stat_activity where datname = current_database() and wait_event = 'advisory'",
                "drop function if exists gate cascade",
                "create function gate() returns trigger language plpgsql as"
                        + " 'begin perform pg_advisory_xact_lock_shared(42); return new; end'",
                "create trigger gate before update on _landfall." + table + " for each row when (" + condition
                        + ") execute function gate()");
    }

    /** Where a table has been created or altered, which has committed by itself, and the ledger has yet to say so. */
    public static Gate afterMariadbsDdl(TestDatabase target) throws SQLException {
        return new Gate(
                target,
                "do get_lock(database(), 0)",
                "information_schema.processlist where db = database() and state = 'User lock'",
                "create trigger gate before delete on _landfall_intents for each row do get_lock(database(), 600), release_lock(database())");
    }

    public static Gate atSplit(TestDatabase target, int split) throws SQLException {
        return inPostgres(target, "splits", "new.split = " + split);
    }

    public static Gate atPublishing(TestDatabase target, String table) throws SQLException {
        return inPostgres(target, "loads", "new.state = 'published' and new.target_table = '" + table + "'");
    }

    public void awaitChangeBatch() {
        Await.until("a run reaches the gate", () -> target.count(waiters) > 0);
    }

    @Override
    public void close() throws SQLException {
        holder.close();
    }
}
