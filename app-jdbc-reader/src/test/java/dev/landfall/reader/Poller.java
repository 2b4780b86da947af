package dev.landfall.reader;

import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.SplitHints;
import dev.landfall.connector.source.SplitPlan;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Reads one table by a cursor, round after round, as the engine does. */
final class Poller {
    private final Fixture fixture;
    private final String column;
    Selection selection = Selection.ALL;
    String position;
    String startFrom;
    Duration lookBack;
    boolean ordered;
    Scan read;
    SplitPlan plan;

    /** The table is named t. */
    Poller(Fixture fixture, String column) {
        this.fixture = fixture;
        this.column = column;
    }

    List<List<String>> rows() {
        read = fixture.read("t", selection).since(new Cursor(column, position, startFrom, lookBack, ordered));
        plan = read.split(new SplitHints(4, null, null));
        List<List<String>> rows = plan.splits().stream()
                .flatMap(split -> Fixture.rows(Fixture.batches(read, split)).stream())
                .toList();
        fixture.source().release();
        position = read.position();
        return rows;
    }

    /** The first column of the next round's rows. */
    List<Integer> ids() {
        return rows().stream().map(row -> Integer.valueOf(row.get(0))).toList();
    }

    String notes() {
        return String.join("\n", read.notes());
    }

    /** Runs statements in a transaction, and leaves it open. */
    static Connection begin(Fixture fixture, String... sql) throws SQLException {
        Connection connection = fixture.database.connect();
        connection.setAutoCommit(false);
        run(connection, sql);
        return connection;
    }

    static void run(Connection connection, String... sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String one : sql) {
                statement.execute(one);
            }
        }
    }

    /** A database with the statements run, read by a login that may only select. $instant and $local name time types. */
    static Fixture unprivileged(Server server, String... sql) {
        boolean postgres = server == Server.POSTGRES;
        Fixture fixture = server.with(Arrays.stream(sql)
                .map(one -> one.replace("$instant", postgres ? "timestamptz" : "timestamp(6) null")
                        .replace("$local", postgres ? "timestamp" : "datetime(6)"))
                .toArray(String[]::new));
        fixture.logInWith(postgres ? "grant select on t to %s" : "grant select on %s.* to %s");
        return fixture;
    }
}
