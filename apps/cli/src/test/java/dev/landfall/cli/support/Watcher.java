package dev.landfall.cli.support;

import dev.landfall.testkit.Await;
import dev.landfall.testkit.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A reader that asks one question again and again, and remembers each different answer or error. */
public final class Watcher implements AutoCloseable {
    private final Set<String> answers = ConcurrentHashMap.newKeySet();
    private final Thread thread;
    private volatile boolean stopped;

    public Watcher(TestDatabase database, String query) {
        thread = new Thread(() -> {
            try (Connection connection = database.connect();
                    Statement statement = connection.createStatement()) {
                connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                while (!stopped) {
                    try (ResultSet row = statement.executeQuery(query)) {
                        row.next();
                        answers.add(String.valueOf(row.getString(1)));
                    }
                    Thread.sleep(10);
                }
            } catch (SQLException | InterruptedException e) {
                answers.add(e.toString());
            }
        });
        thread.start();
        Await.until("the watcher has a first answer", () -> !answers.isEmpty());
    }

    /** Waits for the given answer, and returns all so far. */
    public Set<String> answersUpTo(String last) {
        Await.until("the watcher sees " + last, () -> answers.contains(last) || !thread.isAlive());
        return Set.copyOf(answers);
    }

    @Override
    public void close() {
        stopped = true;
    }
}
