package dev.landfall.jdbc.mysql;

import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/**
 * A table or view as MySQL or MariaDB has it.
 *
 * @param keyIsPrimary whether the schema's key is the primary key rather than another unique index
 * @param keyIsOrdered whether the key's index holds its whole values in order
 */
public record MySqlTable(
        TableSchema schema, List<MySqlColumn> columns, boolean view, boolean keyIsPrimary, boolean keyIsOrdered) {}
