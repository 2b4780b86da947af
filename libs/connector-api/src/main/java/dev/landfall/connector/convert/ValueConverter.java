package dev.landfall.connector.convert;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/** Converts single values, by the rules of a {@link RowConverter}. Not thread-safe. */
public final class ValueConverter {
    private static final Reject DISCARDED = new Reject(0, "", null, "", "");

    private final DataType target;
    private final Conversion conversion;
    private final RowBatchBuilder out;

    /** Throws a {@link LandfallException} if the two types make no sense together. */
    public ValueConverter(TablePath table, Column column, DataType target, ColumnFormats formats) {
        this.target = target;
        this.conversion = new ConversionRules(table, column, target, formats).choose();
        this.out = new RowBatchBuilder(new TableSchema(table, List.of(column.withType(target)), List.of(), null));
    }

    /** Throws an {@link IllegalArgumentException} with the reason, if the value would lose something. */
    public Value convert(Value value) {
        try {
            if (conversion instanceof Conversion.Check check) {
                check.check(value.data(), value.at(), value.length());
                return value;
            }
            out.beginRow();
            ((Conversion.Rewrite) conversion).put(value.data(), value.at(), value.length(), out);
            out.endRow();
            return Value.first(out.buildSmall());
        } catch (UnfitValueException unfit) {
            out.rejectRow(DISCARDED);
            out.buildSmall();
            throw new IllegalArgumentException(unfit.reason(target), unfit);
        }
    }
}
