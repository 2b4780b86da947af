package dev.landfall.jdbc.generic;

import dev.landfall.connector.schema.TableSchema;

/**
 * A table, a view or a query's result.
 *
 * @param from the SQL that follows FROM
 * @param select the SQL that reads all of it
 */
public record DriverTable(TableSchema schema, String from, String select) {
    static DriverTable ofTable(TableSchema schema, String from, Quotes quotes) {
        return new DriverTable(schema, from, "select " + quotes.all(schema.columnNames()) + " from " + from);
    }
}
