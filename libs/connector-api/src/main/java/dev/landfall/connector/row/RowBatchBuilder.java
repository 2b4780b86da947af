package dev.landfall.connector.row;

import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Packs rows into batches of a bounded size in bytes. For each row call {@link #beginRow}, then one of the {@link ValueSetters setters} for each
 * column in order, then {@link #endRow}. One builder serves a whole read and numbers its rows. Not thread-safe.
 */
public final class RowBatchBuilder extends ValueSetters {
    /** A batch is full once it has this many bytes; a single larger row makes a batch of its own size. */
    public static final int BATCH_BYTES = 256 * 1024;

    private static final int FIRST_BYTES = 8 * 1024;
    private static final int SLACK = 8 * 1024;

    private final TableSchema schema;
    private final int width;
    private int[] offsets = new int[65];
    private long[] positions = new long[64];
    private int rows;
    private int zeroDates;

    private List<Reject> rejects = new ArrayList<>();
    private int rejectBytes;

    private long position;
    private int rowZeroDates;
    private final Map<Integer, byte[]> unreadable = new HashMap<>();
    private @Nullable String faultColumn;
    private String fault = "";

    public RowBatchBuilder(TableSchema schema) {
        super(FIRST_BYTES);
        this.schema = schema;
        this.width = schema.columns().size();
    }

    public void beginRow() {
        beginRow(position + 1);
    }

    /** Begins a row that keeps the position it had in another batch. */
    public void beginRow(long rowPosition) {
        position = rowPosition;
        field = 0;
        rowZeroDates = 0;
        reserve(Short.BYTES);
        Packed.setShort(data, end, width);
        end += Short.BYTES;
    }

    /** That of the current row. */
    public long position() {
        return position;
    }

    /** Puts a place before the reason why the current row is a reject, if it is one. */
    public void locateFault(Supplier<String> place) {
        if (!unreadable.isEmpty()) {
            fault = place.get() + fault;
        }
    }

    /** Puts all values of a batch's first row. */
    public void putFields(RowBatch from) {
        putFields(
                from.data(),
                Short.BYTES,
                from.offset(1),
                from.schema().columns().size());
    }

    /** Puts NULL for a date that its source spells with zeros alone, and counts it. */
    public void putZeroDate() {
        rowZeroDates++;
        putNull();
    }

    @Override
    DataType columnType(int column) {
        return schema.columns().get(column).type();
    }

    @Override
    void rejectColumn(byte[] raw, String reason) {
        if (unreadable.isEmpty()) {
            faultColumn = schema.columns().get(field).name();
            fault = reason;
        }
        unreadable.put(field, raw);
        putNull();
    }

    /** Adds a whole row, with each value as {@link #putObject} takes it. */
    public void addRow(List<?> values) {
        beginRow();
        values.forEach(this::putObject);
        endRow();
    }

    public void endRow() {
        if (field != width || openType() != null) {
            throw new IllegalStateException("A row of " + schema.path() + " has " + field + " of " + width + " values");
        }
        if (unreadable.isEmpty()) {
            zeroDates += rowZeroDates;
            keepRow();
        } else {
            Fields fields = new Fields(data, offsets[rows]);
            rejectRow(Reject.of(schema, fields, unreadable, position, faultColumn, fault));
        }
    }

    /** Ends the current row, however far it got, as this reject. */
    public void rejectRow(Reject reject) {
        unreadable.clear();
        abandonOpenValues();
        end = offsets[rows];
        rejects.add(reject);
        rejectBytes += reject.size();
    }

    /** Adds a whole row that is already packed. */
    public void addRow(byte[] packed, int from, int length) {
        position++;
        reserve(length);
        System.arraycopy(packed, from, data, end, length);
        end += length;
        keepRow();
    }

    /** Adds one of another batch's good rows. */
    public void addRow(RowBatch from, int row) {
        addRow(from.data(), from.offset(row), from.offset(row + 1) - from.offset(row));
    }

    public boolean isFull() {
        return end + rejectBytes >= BATCH_BYTES;
    }

    public boolean isEmpty() {
        return rows == 0 && rejects.isEmpty();
    }

    /** Hands over the rows so far, and starts the next batch. */
    public RowBatch build() {
        RowBatch batch = new RowBatch(schema, data, offsets, positions, rows, rejects, zeroDates);
        data = new byte[isFull() ? BATCH_BYTES + SLACK : 0];
        offsets = new int[offsets.length];
        positions = new long[positions.length];
        rejects = new ArrayList<>();
        empty();
        return batch;
    }

    /** Like {@link #build}, for a few rows at a time: the batch takes no more memory than they do. */
    public RowBatch buildSmall() {
        RowBatch batch = new RowBatch(
                schema,
                Arrays.copyOf(data, end),
                Arrays.copyOf(offsets, rows + 1),
                Arrays.copyOf(positions, rows),
                rows,
                List.copyOf(rejects),
                zeroDates);
        rejects.clear();
        if (isFull()) {
            data = new byte[FIRST_BYTES];
        }
        empty();
        return batch;
    }

    private void empty() {
        end = 0;
        rows = 0;
        zeroDates = 0;
        rejectBytes = 0;
    }

    private void keepRow() {
        if (rows == positions.length) {
            positions = Arrays.copyOf(positions, rows * 2);
            offsets = Arrays.copyOf(offsets, rows * 2 + 1);
        }
        positions[rows++] = position;
        offsets[rows] = end;
    }
}
