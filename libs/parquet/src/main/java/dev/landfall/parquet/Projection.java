package dev.landfall.parquet;

import dev.landfall.connector.convert.ColumnFormats;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says how a file's rows become a table's. A value is converted to its column's type, and one that would change makes
 * its row a reject.
 *
 * @param values where each of the table's columns comes from
 * @param formats the formats of the columns whose texts or numbers spell dates
 */
public record Projection(TableSchema table, List<Value> values, ColumnFormats formats) {
    public static final Value NULL = new Constant(null);

    /** Where a column's values come from. */
    public sealed interface Value {}

    /** They are those of one of the {@link ParquetFile#fields file's fields}, by its index. */
    public record Field(int index) implements Value {}

    /** Every row has the same value, which is given in its text form. */
    public record Constant(@Nullable String text) implements Value {}

    /** Whether a date format can apply to values of this type, as it does to {@code 20260131}. */
    public static boolean spellsDates(DataType type) {
        return type.kind().isText() || type.kind().family() == TypeKind.Family.LONG;
    }
}
