package dev.landfall.core.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step from a table's model to the next. None loses a column or a value. */
public sealed interface SchemaChange {

    record AddColumn(Column column) implements SchemaChange {}

    /** Gives a column a type that holds every value of its old one. */
    record WidenColumn(String column, DataType from, DataType to) implements SchemaChange {}

    /** Either key may be empty. */
    record ChangeKey(List<String> from, List<String> to) implements SchemaChange {}

    /** Sets a column's comment, or the table's if the column is null. */
    record SetComment(@Nullable String column, String comment) implements SchemaChange {}
}
