package dev.landfall.formats.table;

import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Token;
import dev.landfall.formats.spelling.Numbers;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Columns whose types were inferred from their values. Their declared type says so, which also reaches a stream's sink. */
public final class InferredColumns {
    private static final String MARK = "(inferred)";

    private InferredColumns() {}

    /** The column, with an inferred type of this kind. */
    public static Column as(Column column, TypeKind kind) {
        DataType type = DataType.of(kind);
        return new Column(column.name(), type, type + MARK, column.nullable(), null, column.comment());
    }

    public static boolean isInferred(Column column) {
        return column.declaredType().endsWith(MARK);
    }

    /** Whether a column keeps this kind, or a wider one, once it has landed. Text and JSON take any value. */
    public static boolean isKept(@Nullable TypeKind kind) {
        return kind != null && kind.family() != TypeKind.Family.STRING && kind.family() != TypeKind.Family.BYTES;
    }

    /**
     * Puts texts as the values of a column that {@link #isKept keeps} its type. A text that inference would not take for
     * such a value, like {@code 007} for a number, makes its row a reject.
     */
    public static Consumer<@Nullable String> parser(DataType type, RowBatchBuilder out) {
        CellWriter writer =
                new CellWriter(0, type, InferredSchema.Spelling.UNKNOWN, null, new NullTexts(List.of()), true, out);
        Cells cells = new Cells();
        return text -> {
            cells.begin(0).add(text != null && isPrintedNumber(text) ? Token.NUMBER : Token.PLAIN, text);
            writer.write(cells);
        };
    }

    /** In a number that Landfall has printed, a point is always the decimal mark. */
    private static boolean isPrintedNumber(String text) {
        return Numbers.plainReadings(text.toCharArray(), 0, text.length()) > 0 || text.matches("NaN|-?Infinity");
    }
}
