package dev.landfall.soak;

import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session of the campaign's own, past the wires, which logs in again after a failure. */
final class ControlSession {
    private final TestDatabase database;
    private @Nullable Connection connection;

    ControlSession(TestDatabase database) {
        this.database = database;
    }

    /** Runs statements, and returns the numbers in the last one's first row, if it has one. */
    synchronized List<Long> run(String... statements) throws SQLException {
        if (connection == null || !connection.isValid(0)) {
            connection = database.connect();
        }
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
            ResultSet row = statement.getResultSet();
            List<Long> numbers = new ArrayList<>();
            if (row != null && row.next()) {
                for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                    numbers.add(row.getLong(column));
                }
            }
            return numbers;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
