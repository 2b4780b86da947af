package dev.landfall.filetarget;

import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/**
 * How a table's rows lie in its files. It is stored as JSON, so its fields keep their names.
 *
 * @param table all columns. A new one comes last, so that older files have the first of them in the same places
 * @param partitionBy the columns whose values are in the folders' names, and not in the files
 */
record Layout(TableSchema table, FileFormat format, List<String> partitionBy) {
    /** The columns that a file has. */
    TableSchema fileSchema() {
        return table.withKey(List.of())
                .withColumns(table.columns().stream()
                        .filter(column -> !partitionBy.contains(column.name()))
                        .toList());
    }
}
