package dev.landfall.cdc.flow;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/** What a log must know of a table to read its changes. It is kept in the checkpoint, as JSON. */
public interface LogSchema {
    TableSchema schema();

    /** Whether some of the table's rows are to be copied, and added to those that the target has. */
    default boolean lacksRows() {
        return false;
    }

    /** Whether rows under one model are rows under the other. */
    static boolean sameRows(TableSchema one, TableSchema other) {
        return one.key().equals(other.key())
                && one.columnNames().equals(other.columnNames())
                && types(one).equals(types(other));
    }

    private static List<DataType> types(TableSchema table) {
        return table.columns().stream().map(Column::type).toList();
    }
}
