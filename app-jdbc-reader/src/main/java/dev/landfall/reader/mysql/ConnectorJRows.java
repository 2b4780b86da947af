package dev.landfall.reader.mysql;

import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.jdbc.result.ResultSetInternalMethods;
import com.mysql.cj.protocol.ResultsetRows;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.result.AbstractBufferRow;
import java.lang.invoke.VarHandle;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A result of Connector/J, whose sessions are told to keep every row in its packet. */
record ConnectorJRows(ResultsetRows rows) implements ResultRows {
    private static final VarHandle ROW =
            ResultRows.field(AbstractBufferRow.class, "rowFromServer", NativePacketPayload.class);

    static ConnectorJRows of(Statement statement, String query) throws SQLException {
        statement.setFetchSize(Integer.MIN_VALUE);
        return new ConnectorJRows(statement
                .executeQuery(query)
                .unwrap(ResultSetInternalMethods.class)
                .getRows());
    }

    @Override
    public byte @Nullable [] next() throws SQLException {
        try {
            AbstractBufferRow row = (AbstractBufferRow) rows.next();
            return row == null ? null : ((NativePacketPayload) ROW.get(row)).getByteBuffer();
        } catch (CJException e) {
            throw SQLExceptionsMapping.translateException(e);
        }
    }
}
