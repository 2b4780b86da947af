package dev.landfall.reader.mysql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A result of MariaDB's driver, whose JDBC getters are cheap as they are. */
record MariadbRows(ResultSet result) implements ResultRows {
    static MariadbRows of(Statement statement, String query) throws SQLException {
        statement.setFetchSize(1);
        return new MariadbRows(statement.executeQuery(query));
    }

    @Override
    public boolean next() throws SQLException {
        return result.next();
    }

    @Override
    public byte @Nullable [] bytes(int column) throws SQLException {
        return result.getBytes(column);
    }

    @Override
    public long integer(int column) throws SQLException {
        return result.getLong(column);
    }

    @Override
    public boolean wasNull() throws SQLException {
        return result.wasNull();
    }
}
