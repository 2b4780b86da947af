package dev.landfall.reader.mysql;

import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.result.Result;

/** A result of MariaDB's driver. */
record MariadbRows(Result result) implements ResultRows {
    private static final VarHandle ROW = ResultRows.field(Result.class, "rowBuf", ReadableByteBuf.class);

    static MariadbRows of(Statement statement, String query) throws SQLException {
        statement.setFetchSize(1);
        return new MariadbRows(statement.executeQuery(query).unwrap(Result.class));
    }

    @Override
    public byte @Nullable [] next() throws SQLException {
        return result.next() ? ((ReadableByteBuf) ROW.get(result)).buf() : null;
    }
}
