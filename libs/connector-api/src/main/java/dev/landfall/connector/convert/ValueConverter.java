package dev.landfall.connector.convert;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.packed.ScratchValue;
import dev.landfall.connector.packed.UnfitValueException;
import dev.landfall.connector.row.Value;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import java.util.Arrays;

/** Converts single values, by the rules of a {@link RowConverter}. Not thread-safe. */
public final class ValueConverter {
    private final DataType target;
    private final Conversion conversion;
    private final ScratchValue out = new ScratchValue();

    /** Throws a {@link LandfallException} if the two types make no sense together. */
    public ValueConverter(TablePath table, Column column, DataType target, ColumnFormats formats) {
        this.target = target;
        this.conversion = new ConversionRules(table, column, target, formats).choose();
    }

    /** Throws an {@link IllegalArgumentException} with the reason, if the value would lose something. */
    public Value convert(Value value) {
        try {
            if (conversion instanceof Conversion.Check check) {
                check.check(value.data(), value.at(), value.length());
                return value;
            }
            conversion.apply(value.data(), value.at(), value.length(), out.cleared());
            return Value.of(Arrays.copyOfRange(out.data(), out.at(), out.at() + out.length()));
        } catch (UnfitValueException unfit) {
            throw new IllegalArgumentException(unfit.reason(target), unfit);
        }
    }
}
