package dev.landfall.reader.postgres;

import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.table.SessionReader;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Passes on the rows of a binary COPY, which are packed already. The server sends each in a message of its own. */
final class CopyCursor implements SessionReader.Cursor {
    /** The signature, the flags and the length of an extension, which precede the first row in its message. */
    private static final int HEADER_BYTES = 19;

    private static final short TRAILER = -1;

    private final CopyOut copy;
    private final Rows rows;
    private int skip = HEADER_BYTES;

    /** Adds a packed row to a batch. */
    @FunctionalInterface
    interface Rows {
        void add(RowBatchBuilder batch, byte[] packed, int from, int length);
    }

    CopyCursor(Session session, String query, Rows rows) throws SQLException {
        this.rows = rows;
        this.copy = session.connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("copy (" + query + ") to stdout (format binary)");
    }

    @Override
    public boolean fill(RowBatchBuilder batch) throws SQLException {
        while (!batch.isFull()) {
            byte[] message = copy.readFromCopy();
            if (message == null) {
                return false;
            }
            if (Packed.getShort(message, skip) != TRAILER) {
                rows.add(batch, message, skip, message.length - skip);
            }
            skip = 0;
        }
        return true;
    }
}
