package dev.landfall.connector.convert;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.Widening;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts the batches of one split to the types of its target's columns. Not thread-safe. */
public final class RowConverter {
    private final TableSchema converted;
    private final Conversion.@Nullable Check[] checks;
    private final Conversion.@Nullable Rewrite[] rewrites;
    private final boolean identity;
    private final boolean keepsBytes;
    private final RowBatchBuilder out;
    private long lastPosition;

    private RowConverter(TableSchema converted, List<Conversion> conversions, boolean holdsAll) {
        this.converted = converted;
        this.checks = new Conversion.Check[conversions.size()];
        this.rewrites = new Conversion.Rewrite[conversions.size()];
        for (int i = 0; i < conversions.size(); i++) {
            Conversion conversion = conversions.get(i);
            if (conversion instanceof Conversion.Rewrite rewrite) {
                rewrites[i] = rewrite;
            } else if (!conversion.equals(Conversion.UNTOUCHED)) {
                checks[i] = (Conversion.Check) conversion;
            }
        }
        this.keepsBytes = conversions.stream().allMatch(Conversion.Check.class::isInstance);
        this.identity = keepsBytes && holdsAll;
        this.out = new RowBatchBuilder(converted);
    }

    /**
     * Plans the conversion of each column.
     *
     * @param targetTypes one for each of the source's columns, in their order
     * @throws LandfallException if a column's two types make no sense together
     */
    public static RowConverter between(TableSchema source, List<DataType> targetTypes, ColumnFormats formats) {
        if (targetTypes.size() != source.columns().size()) {
            throw new IllegalArgumentException("%s has %d columns, but %d target types"
                    .formatted(source.path(), source.columns().size(), targetTypes.size()));
        }
        List<Column> columns = new ArrayList<>();
        List<Conversion> conversions = new ArrayList<>();
        boolean holdsAll = true;
        for (int i = 0; i < targetTypes.size(); i++) {
            Column column = source.columns().get(i);
            DataType target = targetTypes.get(i);
            columns.add(target.equals(column.type()) ? column : column.withType(target));
            conversions.add(new ConversionRules(source.path(), column, target, formats).choose());
            holdsAll &= Widening.holds(target, column.type());
        }
        return new RowConverter(source.withColumns(columns), conversions, holdsAll);
    }

    /** Whether the target holds every value in the bytes that it already has. */
    public boolean isIdentity() {
        return identity;
    }

    /**
     * The batch's rows in the target's types, at their old positions, with only the rejects that converting made. If
     * {@link #isIdentity} it is the very same batch, with the schema and the rejects that it came with.
     */
    public RowBatch convert(RowBatch batch) {
        if (identity) {
            return batch;
        }
        for (int row = 0; row < batch.size(); row++) {
            convertRow(batch, row);
        }
        return out.build();
    }

    private void convertRow(RowBatch batch, int row) {
        byte[] data = batch.data();
        long position = batch.position(row);
        // A row added whole takes the next position, so one that follows a gap goes field by field.
        boolean whole = keepsBytes && position == lastPosition + 1;
        lastPosition = position;
        if (!whole) {
            out.beginRow(position);
        }
        int at = batch.offset(row) + Short.BYTES;
        int column = 0;
        try {
            for (; column < checks.length; column++) {
                int length = Packed.getInt(data, at);
                at += Integer.BYTES;
                Conversion.Check check = checks[column];
                if (check != null && length != Packed.NULL) {
                    check.check(data, at, length);
                }
                if (!whole) {
                    put(rewrites[column], data, at, length);
                }
                at += Math.max(length, 0);
            }
        } catch (UnfitValueException unfit) {
            if (whole) {
                out.beginRow(position);
            }
            Column fault = converted.columns().get(column);
            out.rejectRow(batch.reject(row, fault.name(), unfit.reason(fault.type())));
            return;
        }
        if (whole) {
            out.addRow(data, batch.offset(row), at - batch.offset(row));
        } else {
            out.endRow();
        }
    }

    private void put(Conversion.@Nullable Rewrite rewrite, byte[] data, int at, int length) {
        if (length == Packed.NULL) {
            out.putNull();
        } else if (rewrite == null) {
            out.putBytes(data, at, length);
        } else {
            rewrite.put(data, at, length, out);
        }
    }
}
