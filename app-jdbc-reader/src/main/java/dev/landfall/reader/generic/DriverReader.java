package dev.landfall.reader.generic;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.jdbc.generic.DriverLogin;
import dev.landfall.jdbc.generic.ValueCopy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one query in batches. It closes its connection as soon as the rows end or the read fails. */
final class DriverReader implements SplitReader {
    private final DriverLogin login;
    private final Connection connection;
    private final ResultSet result;
    private final List<ValueCopy> copies;
    private final RowBatchBuilder batch;
    private boolean ended;
    private boolean closed;

    private DriverReader(DriverLogin login, Connection connection, ResultSet result, TableSchema model)
            throws SQLException {
        this.login = login;
        this.connection = connection;
        this.result = result;
        this.copies = login.product()
                .copies(result.getMetaData(), model.columns())
                .orElseThrow(() -> LandfallException.retryable(
                        model.path() + " was altered after the read began, so it must be read again."));
        this.batch = new RowBatchBuilder(model);
    }

    /** @param limit the most rows wanted, or 0 for all */
    static SplitReader open(DriverLogin login, DriverRows rows, TableSchema model, int limit) {
        Connection connection = login.connect();
        try {
            return new DriverReader(login, connection, rows.run(connection, rows.all(), limit), model);
        } catch (SQLException e) {
            DriverLogin.close(connection);
            throw login.failure(e);
        } catch (RuntimeException | Error e) {
            DriverLogin.close(connection);
            throw e;
        }
    }

    @Override
    public @Nullable RowBatch next() {
        if (closed && !ended) {
            throw LandfallException.retryable("The read was broken off before its last row.");
        }
        try {
            while (!ended && !batch.isFull()) {
                if (result.next()) {
                    copyRow();
                } else {
                    ended = true;
                    close();
                }
            }
        } catch (SQLException e) {
            close();
            throw login.failure(e);
        }
        return batch.isEmpty() ? null : batch.build();
    }

    private void copyRow() throws SQLException {
        batch.beginRow();
        for (int i = 0; i < copies.size(); i++) {
            copies.get(i).copy(result, i + 1, batch);
        }
        batch.endRow();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            DriverLogin.close(connection);
        }
    }
}
