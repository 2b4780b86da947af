package dev.landfall.connector.schema;

import java.util.Map;

/**
 * What Landfall wants a target table to be.
 *
 * @param schema under the target's names, with the columns in the source's order and no control columns
 * @param columnNames the name given to each source column that this table has ever had
 * @param usersOwn whether someone other than Landfall created the table
 */
public record TableModel(TableSchema schema, Map<String, String> columnNames, boolean usersOwn) {
    public TableModel withSchema(TableSchema newSchema) {
        return new TableModel(newSchema, columnNames, usersOwn);
    }
}
