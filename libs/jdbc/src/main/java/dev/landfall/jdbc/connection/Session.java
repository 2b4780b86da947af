package dev.landfall.jdbc.connection;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One connection, for one thread at a time. A statement with no parameters is sent as it is, so a {@code ?} or a brace in
 * a user's text means what the server takes it to mean. Closing rolls back whatever was not committed.
 */
public final class Session implements AutoCloseable {
    private static final int STREAMED_ROWS = 16;

    private final Database database;
    private final Connection connection;
    private volatile boolean closed;

    /** Whether the open transaction has yet to send its first statement. */
    private boolean justBegun;

    /** Makes a value of a result's current row. */
    @FunctionalInterface
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** Does something with a result's current row. */
    @FunctionalInterface
    public interface RowHandler {
        void handle(ResultSet row) throws SQLException;
    }

    Session(Database database, Connection connection) {
        this.database = database;
        this.connection = connection;
    }

    public Database database() {
        return database;
    }

    /** For what only the driver's own interfaces can do. */
    public Connection connection() {
        if (justBegun && database.pooler().isPresent()) {
            // The transaction's settings travel with its first statement.
            execute("select 1");
        }
        return connection;
    }

    public void begin() {
        try {
            justBegun = connection.getAutoCommit();
            connection.setAutoCommit(false);
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    public void commit() {
        try {
            connection.commit();
            connection.setAutoCommit(true);
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    /** Runs work in a transaction. If it fails, that is rolled back, so that the session can go on being used. */
    public void transact(Runnable work) {
        begin();
        try {
            work.run();
            commit();
        } catch (RuntimeException e) {
            try {
                connection.rollback();
                connection.setAutoCommit(true);
            } catch (SQLException lost) {
                e.addSuppressed(lost);
            }
            throw e;
        }
    }

    /** Ends a transaction that has only read, in one round trip, and closes the session. */
    public void endReading() {
        try {
            connection.setAutoCommit(true);
        } catch (SQLException e) {
            // Nothing was to be kept, and closing deals with a broken connection.
        }
        close();
    }

    /** Runs a statement, and returns the number of rows that it changed. */
    public long execute(String sql, @Nullable Object... parameters) {
        try (Statement statement = run(sql, parameters)) {
            return statement.getLargeUpdateCount();
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    /** Runs a statement once for each set of parameters, in one round trip. */
    public void executeBatch(String sql, List<List<@Nullable Object>> parameterSets) {
        if (parameterSets.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (List<@Nullable Object> parameters : parameterSets) {
                bind(statement, parameters.toArray());
                statement.addBatch();
            }
            statement.executeBatch();
        } catch (SQLException e) {
            throw database.failure(requireNonNullElse(e.getNextException(), e));
        }
    }

    public <T> List<T> query(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
        try (Statement statement = run(sql, parameters);
                ResultSet rows = statement.getResultSet()) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
                values.add(mapper.map(rows));
            }
            return values;
        } catch (SQLException e) {
            throw database.failure(e);
        }
    }

    /** Runs a query in a transaction of its own, holding only a few rows at a time. Returns how many there were. */
    public long stream(String sql, RowHandler handler, @Nullable Object... parameters) {
        begin();
        long count = 0;
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            statement.setFetchSize(database.dialect().fetchSize(database.address(), STREAMED_ROWS));
            bind(statement, parameters);
            try (ResultSet rows = statement.executeQuery()) {
                for (; rows.next(); count++) {
                    handler.handle(rows);
                }
            }
        } catch (SQLException e) {
            throw database.failure(e);
        }
        commit();
        return count;
    }

    /** A query's rows by a key that each gives, in their order. */
    public <K, V> Map<K, V> map(String sql, RowMapper<K> key, RowMapper<V> value, @Nullable Object... parameters) {
        Map<K, V> map = new LinkedHashMap<>();
        query(sql, row -> Map.entry(key.map(row), value.map(row)), parameters)
                .forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return map;
    }

    public <T> Optional<T> first(String sql, RowMapper<T> mapper, @Nullable Object... parameters) {
        return query(sql, mapper, parameters).stream().findFirst();
    }

    /** The first column of every row. */
    public List<String> texts(String sql, @Nullable Object... parameters) {
        return query(sql, row -> row.getString(1), parameters);
    }

    /** The first column of the first row. */
    public long number(String sql, @Nullable Object... parameters) {
        return query(sql, row -> row.getLong(1), parameters).get(0);
    }

    /** The first column of the first row. */
    public boolean test(String sql, @Nullable Object... parameters) {
        return query(sql, row -> row.getBoolean(1), parameters).get(0);
    }

    /** Any thread may ask. */
    public boolean isClosed() {
        return closed;
    }

    /** Cuts the connection instead of returning it to the pool: the way out of a stream that is under way. */
    public void discard() {
        if (!closed) {
            closed = true;
            try {
                connection.abort(Runnable::run);
            } catch (SQLException e) {
                // It is broken already, which is all that was wanted.
            }
            database.evict(connection);
        }
    }

    @Override
    public void close() {
        if (!closed) {
            try {
                connection.close();
                closed = true;
            } catch (SQLException e) {
                // A broken connection cannot roll back, but its server does; the error that broke it is the one to
                // show.
                discard();
            }
        }
    }

    Statement run(String sql, @Nullable Object[] parameters) throws SQLException {
        List<String> settings = settingsDue();
        String all = settings.isEmpty() ? sql : String.join(";", settings) + ";" + sql;
        Statement statement = parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(all);
        try {
            if (statement instanceof PreparedStatement prepared) {
                bind(prepared, parameters);
                prepared.execute();
            } else {
                statement.setEscapeProcessing(false);
                statement.execute(all);
            }
            for (int i = 0; i < settings.size(); i++) {
                statement.getMoreResults();
            }
            return statement;
        } catch (SQLException e) {
            statement.close();
            throw e;
        }
    }

    /** Behind a pooler, the statements that must go before the next one because it starts a transaction. */
    private List<String> settingsDue() throws SQLException {
        TransactionPooler pooler = database.pooler().orElse(null);
        boolean first = justBegun;
        justBegun = false;
        if (pooler == null) {
            return List.of();
        }
        return connection.getAutoCommit() ? pooler.beforeStatement() : first ? pooler.afterBegin() : List.of();
    }

    private static void bind(PreparedStatement statement, @Nullable Object[] parameters) throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
    }
}
