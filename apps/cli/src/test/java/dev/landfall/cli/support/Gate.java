package dev.landfall.cli.support;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** Holds a run still at a chosen write to a PostgreSQL ledger, just before that write's transaction commits. */
public final class Gate implements AutoCloseable {
    private final TestDatabase target;
    private final Connection holder;

    private Gate(TestDatabase target, String table, String condition) throws SQLException {
        this.target = target;
        this.holder = target.connect();
        try (Statement statement = holder.createStatement()) {
            statement.execute("select pg_advisory_lock(42)");
        }
        target.execute(
                "drop function if exists gate cascade",
                "create function gate() returns trigger language plpgsql as"
                        + " 'begin perform pg_advisory_xact_lock_shared(42); return new; end'",
                "create trigger gate before update on _landfall." + table + " for each row when (" + condition
                        + ") execute function gate()");
    }

    public static Gate atSplit(TestDatabase target, int split) throws SQLException {
        return new Gate(target, "splits", "new.split = " + split);
    }

    public static Gate atPublishing(TestDatabase target, String table) throws SQLException {
        return new Gate(target, "loads", "new.state = 'published' and new.target_table = '" + table + "'");
    }

    public void awaitArrival() {
        Await.until(
                "a run reaches the gate",
                () -> target.count("pg_stat_activity where datname = current_database() and wait_event = 'advisory'")
                        > 0);
    }

    @Override
    public void close() throws SQLException {
        holder.close();
    }
}
