package dev.landfall.reader.mysql;

import static java.util.Objects.requireNonNull;

import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.jdbc.result.ResultSetInternalMethods;
import com.mysql.cj.protocol.ResultsetRows;
import com.mysql.cj.result.Row;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A result of Connector/J, taken from beneath its JDBC getters, each of which takes a lock. */
final class ConnectorJRows implements ResultRows {
    private final ResultsetRows rows;
    private @Nullable Row row;
    private boolean wasNull;

    ConnectorJRows(Statement statement, String query) throws SQLException {
        statement.setFetchSize(Integer.MIN_VALUE);
        this.rows = statement
                .executeQuery(query)
                .unwrap(ResultSetInternalMethods.class)
                .getRows();
    }

    @Override
    public boolean next() throws SQLException {
        try {
            row = rows.next();
            return row != null;
        } catch (CJException e) {
            throw SQLExceptionsMapping.translateException(e);
        }
    }

    @Override
    public byte @Nullable [] bytes(int column) {
        return requireNonNull(row).getBytes(column - 1);
    }

    @Override
    public long integer(int column) {
        byte[] digits = bytes(column);
        wasNull = digits == null;
        if (digits == null) {
            return 0;
        }
        boolean negative = digits[0] == '-';
        long value = 0;
        // Counted downwards, since the lowest long has no positive twin.
        for (int i = negative ? 1 : 0; i < digits.length; i++) {
            int digit = digits[i] - '0';
            if (digit < 0 || digit > 9) {
                throw new NumberFormatException("The source sent an integer that is not made of digits");
            }
            value = Math.subtractExact(Math.multiplyExact(value, 10), digit);
        }
        return negative ? value : Math.negateExact(value);
    }

    @Override
    public boolean wasNull() {
        return wasNull;
    }
}
