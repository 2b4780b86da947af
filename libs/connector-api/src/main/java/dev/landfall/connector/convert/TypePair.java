package dev.landfall.connector.convert;

import dev.landfall.connector.convert.Conversion.Check;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.TypeKind.Family;
import dev.landfall.connector.schema.Widening;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** A column and the type that it is to get, with the formats that the user gave. */
record TypePair(TablePath table, Column column, DataType target, ColumnFormats formats) {

    TypeKind from() {
        return column.type().kind();
    }

    TypeKind to() {
        return target.kind();
    }

    Charset charset() {
        return formats.charset(table, column.name());
    }

    @Nullable
    DatePattern pattern(TypeKind kind) {
        DatePattern pattern = kind.family() == Family.DATE ? formats.datePattern(table, column.name()) : null;
        if (pattern != null && pattern.hasDate() == (kind == TypeKind.TIME)) {
            throw LandfallException.usage(
                    "The date format %s does not suit the column %s of %s, which goes from %s to %s. Give it one %s a date."
                            .formatted(
                                    pattern,
                                    column.name(),
                                    table,
                                    column.type(),
                                    target,
                                    pattern.hasDate() ? "without" : "with"));
        }
        return pattern;
    }

    Check unlessHeld(Check check) {
        return Widening.holds(target, column.type()) ? Conversion.UNTOUCHED : check;
    }

    void require(boolean sensible) {
        if (!sensible) {
            throw refusal();
        }
    }

    LandfallException refusal() {
        return LandfallException.usage(
                "The column %s of %s cannot be converted from %s to %s. Give it another target type, or leave it out."
                        .formatted(column.name(), table, column.type(), target));
    }
}
