package dev.landfall.filetarget;

import dev.landfall.connector.row.PackedRows;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.write.RowFileWriter;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Rows that wait on this machine's disk before they are written in their format. They keep their positions. */
final class RowSpool {
    private RowSpool() {}

    static void write(RowBatch rows, DataOutput out) throws IOException {
        ByteBuffer head = ByteBuffer.allocate(2 * Integer.BYTES + rows.size() * Long.BYTES);
        head.putInt(rows.size()).putInt(rows.byteSize());
        for (int row = 0; row < rows.size(); row++) {
            head.putLong(rows.position(row));
        }
        out.write(head.array());
        out.write(rows.data(), 0, rows.byteSize());
    }

    static RowBatch read(TableSchema schema, DataInput in) throws IOException {
        byte[] positions = new byte[in.readInt() * Long.BYTES];
        byte[] data = new byte[in.readInt()];
        in.readFully(positions);
        in.readFully(data);
        ByteBuffer numbers = ByteBuffer.wrap(positions);
        RowBatchBuilder rows = new RowBatchBuilder(schema);
        for (RowCursor row = PackedRows.read(schema, data, List.of(), 0).cursor(); row.next(); ) {
            copy(row, numbers.getLong(), rows);
        }
        return rows.buildSmall();
    }

    static void copy(RowCursor row, long position, RowBatchBuilder to) {
        to.beginRow(position);
        to.putValues(row, 0, row.size());
        to.endRow();
    }

    /**
     * Spools all of a split's rows.
     *
     * @param trial writes them to nowhere, which tells now which of them the format will reject
     */
    record Writer(RowFileWriter trial, DataOutputStream out) implements RowFileWriter {
        @Override
        public List<Reject> write(RowBatch rows) throws IOException {
            RowSpool.write(rows, out);
            return trial.write(rows);
        }

        @Override
        public long size() {
            return out.size();
        }

        @Override
        public void finish() throws IOException {
            out.flush();
        }

        @Override
        public void close() {
            trial.close();
        }
    }
}
