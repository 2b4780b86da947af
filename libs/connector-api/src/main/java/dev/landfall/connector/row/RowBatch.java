package dev.landfall.connector.row;

import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of one table, with the rows that were rejected from among them. Read them with a {@link #cursor}, and
 * make them with a {@link RowBatchBuilder}. Nobody changes a batch once it is built.
 */
public final class RowBatch {
    private final TableSchema schema;
    private final byte[] data;
    private final int[] offsets;
    private final long[] positions;
    private final int size;
    private final List<Reject> rejects;
    private final int zeroDates;
    private final Filtered filtered;

    RowBatch(
            TableSchema schema,
            byte[] data,
            int[] offsets,
            long[] positions,
            int size,
            List<Reject> rejects,
            int zeroDates) {
        this(schema, data, offsets, positions, size, rejects, zeroDates, Filtered.NONE);
    }

    private RowBatch(
            TableSchema schema,
            byte[] data,
            int[] offsets,
            long[] positions,
            int size,
            List<Reject> rejects,
            int zeroDates,
            Filtered filtered) {
        this.filtered = filtered;
        this.schema = schema;
        this.data = data;
        this.offsets = offsets;
        this.positions = positions;
        this.size = size;
        this.rejects = rejects;
        this.zeroDates = zeroDates;
    }

    public TableSchema schema() {
        return schema;
    }

    /** The number of good rows. */
    public int size() {
        return size;
    }

    /** A new cursor, which stands before the first good row. */
    public RowCursor cursor() {
        return new RowCursor(this);
    }

    /** The size of the good rows in bytes. */
    public int byteSize() {
        return offsets[size];
    }

    /** The size of one good row in bytes. */
    public int byteSize(int row) {
        return offsets[row + 1] - offsets[row];
    }

    /** The memory that holds the good rows, with the room that is left after them. */
    public int retainedBytes() {
        return data.length;
    }

    /** Whether a row is a delete, in a batch whose last column is {@link ControlColumns#DELETE}. */
    public boolean isDelete(int row) {
        return data[offsets[row + 1] - 1] == 1;
    }

    /** The packed rows. Only the fast paths may read them; see the package {@code packed}. */
    public byte[] data() {
        return data;
    }

    /** Where a row starts in {@link #data}; {@code offset(size())} is where the last one ends. */
    public int offset(int row) {
        return offsets[row];
    }

    /** The row's number within its read, from 1, counting rejected rows too. */
    public long position(int row) {
        return positions[row];
    }

    /** The rows that whoever built this batch could not put in it. */
    public List<Reject> rejects() {
        return rejects;
    }

    /** How many all-zero dates in the good rows became NULL. */
    public int zeroDates() {
        return zeroDates;
    }

    /** The values of a row in their text form. */
    public List<@Nullable String> texts(int row) {
        List<@Nullable String> texts = new ArrayList<>();
        Fields fields = new Fields(data, offsets[row]);
        for (Column column : schema.columns()) {
            texts.add(fields.next() ? fields.text(column.type()) : null);
        }
        return texts;
    }

    /** A good row's key, as its {@link Reject#key reject} would have it. */
    public String key(int row) {
        return Reject.key(schema, new Fields(data, offsets[row]));
    }

    /** Makes a reject of one of the good rows. */
    public Reject reject(int row, @Nullable String column, String reason) {
        return Reject.of(schema, new Fields(data, offsets[row]), Map.of(), positions[row], column, reason);
    }

    public Filtered filtered() {
        return filtered;
    }

    /** How many rows were read to make this batch. */
    public int read() {
        return size + rejects.size() + filtered.dropped();
    }

    public RowBatch withCounts(int newZeroDates, Filtered newFiltered) {
        return new RowBatch(schema, data, offsets, positions, size, rejects, newZeroDates, newFiltered);
    }

    /** A copy of some of the good rows, with these rejects and no other counts. */
    public RowBatch slice(int from, int to, List<Reject> itsRejects) {
        int[] starts = new int[to - from + 1];
        Arrays.setAll(starts, row -> offsets[from + row] - offsets[from]);
        return new RowBatch(
                schema,
                Arrays.copyOfRange(data, offsets[from], offsets[to]),
                starts,
                Arrays.copyOfRange(positions, from, to),
                to - from,
                List.copyOf(itsRejects),
                0);
    }
}
