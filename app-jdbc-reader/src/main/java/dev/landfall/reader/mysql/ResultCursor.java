package dev.landfall.reader.mysql;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.mysql.MySqlColumn;
import dev.landfall.jdbc.mysql.MySqlDialect;
import dev.landfall.reader.table.SessionReader;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.UnaryOperator;

/** Streams a query's result a row at a time, so that memory holds one row however large the next may be. */
final class ResultCursor implements SessionReader.Cursor {
    private final ValueReader[] readers;
    private final Statement statement;
    private final ResultRows result;
    private final TextRow row = new TextRow();

    /** @param query makes the query of a select list */
    ResultCursor(Session session, List<MySqlColumn> columns, boolean utc, UnaryOperator<String> query)
            throws SQLException {
        boolean connectorJ =
                MySqlDialect.isConnectorJ(session.database().address().scheme());
        SelectList list = new SelectList(utc);
        this.readers = columns.stream().map(list::add).toArray(ValueReader[]::new);
        this.statement = session.connection().createStatement();
        statement.setEscapeProcessing(false);
        String sql = query.apply(list.sql());
        this.result = connectorJ ? ConnectorJRows.of(statement, sql) : MariadbRows.of(statement, sql);
    }

    @Override
    public boolean fill(RowBatchBuilder batch) throws SQLException {
        while (!batch.isFull()) {
            byte[] packet = result.next();
            if (packet == null) {
                statement.close();
                return false;
            }
            row.begin(packet);
            batch.beginRow();
            for (ValueReader reader : readers) {
                reader.read(row, batch);
            }
            batch.endRow();
        }
        return true;
    }
}
