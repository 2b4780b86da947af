package dev.landfall.cdc.flow;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/**
 * What a log's reader must know of a table to decode its changes. Each {@link SourceLog} has its own implementation,
 * which the checkpoint stores as JSON.
 */
public interface LogSchema {
    TableSchema schema();

    /** Returns whether some of the table's rows still have to be copied, and added to those that the target has. */
    default boolean lacksRows() {
        return false;
    }

    /**
     * Returns whether two schemas have the same key, column names and types, so that a row of one is a row of the
     * other.
     */
    static boolean sameRows(TableSchema one, TableSchema other) {
        return one.key().equals(other.key())
                && one.columnNames().equals(other.columnNames())
                && types(one).equals(types(other));
    }

    private static List<DataType> types(TableSchema table) {
        return table.columns().stream().map(Column::type).toList();
    }
}
