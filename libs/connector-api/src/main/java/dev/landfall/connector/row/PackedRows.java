package dev.landfall.connector.row;

import dev.landfall.connector.packed.NestedValues;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.packed.PackedDecimal;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** Takes packed rows from outside, where nothing vouches for their layout. */
public final class PackedRows {
    private PackedRows() {}

    /**
     * Makes a batch of the rows, which are numbered from 1.
     *
     * @throws IllegalArgumentException unless each value has the layout of its column's type
     */
    public static RowBatch read(TableSchema schema, byte[] data, List<Reject> rejects, int zeroDates) {
        DataType[] types = schema.columns().stream().map(Column::type).toArray(DataType[]::new);
        int[] offsets = new int[64];
        int rows = 0;
        for (int at = 0; at < data.length; offsets[rows] = at) {
            rows++;
            if (data.length - at < Short.BYTES || Packed.getShort(data, at) != types.length) {
                throw new IllegalArgumentException("row " + rows + " does not have " + types.length + " values");
            }
            at += Short.BYTES;
            for (int i = 0; i < types.length; i++) {
                int length = data.length - at < Integer.BYTES ? Integer.MIN_VALUE : Packed.getInt(data, at);
                at += Integer.BYTES;
                if (length != Packed.NULL) {
                    if (length < 0 || length > data.length - at || !fits(types[i], data, at, length)) {
                        throw new IllegalArgumentException("%s is damaged in row %s"
                                .formatted(schema.columns().get(i).name(), rows));
                    }
                    at += length;
                }
            }
            if (rows == offsets.length) {
                offsets = Arrays.copyOf(offsets, rows * 2);
            }
        }
        long[] positions = new long[rows];
        Arrays.setAll(positions, row -> row + 1L);
        return new RowBatch(schema, data, offsets, positions, rows, rejects, zeroDates);
    }

    private static boolean fits(DataType type, byte[] data, int at, int length) {
        return switch (type.kind()) {
            case BOOLEAN -> length == 1 && (data[at] & ~1) == 0;
            case INT16 -> length == 2;
            case INT32, FLOAT32, DATE -> length == 4;
            case INT64, FLOAT64, LOCAL_DATETIME, INSTANT -> length == 8;
            case TIME -> length == 8 && Long.compareUnsigned(Packed.getLong(data, at), Packed.MICROS_PER_DAY) <= 0;
            case UUID, INTERVAL -> length == 16;
            case DECIMAL -> PackedDecimal.isWellFormed(data, at, length);
            case BITS ->
                length >= 4 && Packed.getInt(data, at) >= 0 && (Packed.getInt(data, at) + 7L) / 8 == length - 4;
            case JSONB -> length >= 1 && data[at] == 1;
            case CHAR, VARCHAR, TEXT, JSON, NATIVE, BYTES -> true;
            case ARRAY, STRUCT, MAP -> length >= Integer.BYTES && membersFit(type, data, at, at + length);
        };
    }

    private static boolean membersFit(DataType type, byte[] data, int start, int end) {
        int count = NestedValues.count(data, start);
        if (count < 0 || !NestedValues.isComplete(type, count)) {
            return false;
        }
        int at = start + Integer.BYTES;
        for (int i = 0; i < count; i++) {
            int length = end - at < Integer.BYTES ? Integer.MIN_VALUE : Packed.getInt(data, at);
            at += Integer.BYTES;
            if (length != Packed.NULL) {
                if (length < 0 || length > end - at || !fits(type.memberAt(i), data, at, length)) {
                    return false;
                }
                at += length;
            }
        }
        try {
            NestedValues.checkKeys(type, data, start);
            return at == end;
        } catch (UnfitValueException badKey) {
            return false;
        }
    }
}
