package dev.landfall.jdbc.connection;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * Statements that go to a PostgreSQL server together, and run there in order until one fails. Outside a transaction they
 * make one of their own.
 */
public final class RoundTrip {
    private final Session session;
    private final StringJoiner statements = new StringJoiner(";\n");
    private final List<Object> parameters = new ArrayList<>();
    private final List<Session.RowHandler> handlers = new ArrayList<>();

    public RoundTrip(Session session) {
        this.session = session;
    }

    /** Adds statements that give no result. */
    public RoundTrip execute(String sql) {
        statements.add(sql);
        return this;
    }

    /** Adds a query, whose rows are in the list once it has been sent. No parameter may travel with a user's SQL. */
    public <T> List<T> query(String sql, Session.RowMapper<T> mapper, Object... values) {
        List<T> rows = new ArrayList<>();
        statements.add(sql);
        parameters.addAll(List.of(values));
        handlers.add(row -> rows.add(mapper.map(row)));
        return rows;
    }

    /** Adds a query for the sake of its locks. */
    public void lock(String select) {
        query(select + " limit 0", row -> true);
    }

    public void send() {
        try (Statement statement = session.run(statements.toString(), parameters.toArray())) {
            for (Session.RowHandler handler : handlers) {
                while (statement.getUpdateCount() >= 0) {
                    statement.getMoreResults();
                }
                ResultSet rows = statement.getResultSet();
                while (rows.next()) {
                    handler.handle(rows);
                }
                statement.getMoreResults();
            }
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }
}
