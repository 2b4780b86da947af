package dev.landfall.connector.row;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Moves over the good rows of a batch. Its getters take a column's index, from 0. Not thread-safe.
 *
 * <pre>{@code
 * for (RowCursor row = batch.cursor(); row.next(); ) {
 *     long id = row.getLong(0);
 *     String name = row.isNull(1) ? "" : row.getString(1);
 * }
 * }</pre>
 */
public final class RowCursor extends ValueGetters {
    private final RowBatch batch;
    private int row = -1;

    RowCursor(RowBatch batch) {
        super(types(batch.schema().columns()));
        this.batch = batch;
    }

    private static DataType[] types(List<Column> columns) {
        DataType[] types = new DataType[columns.size()];
        Arrays.setAll(types, column -> columns.get(column).type());
        return types;
    }

    /** Moves to the next row, and returns whether there is one. The cursor starts before the first. */
    public boolean next() {
        if (row + 1 == batch.size()) {
            return false;
        }
        moveTo(row + 1);
        return true;
    }

    /** Moves to a row of the batch, counted from 0. */
    public RowCursor moveTo(int index) {
        row = Objects.checkIndex(index, batch.size());
        locate(
                batch.data(),
                batch.offset(row) + Short.BYTES,
                batch.schema().columns().size(),
                0,
                1);
        return this;
    }

    /** The current row's index in its batch. */
    public int row() {
        return row;
    }

    /** Makes a reject of the current row, because of the value in one of its columns. */
    public Reject reject(int column, String reason) {
        return batch.reject(row, batch.schema().columns().get(column).name(), reason);
    }
}
