package dev.landfall.jdbc.postgres;

import dev.landfall.connector.schema.TableSchema;
import java.util.List;

/**
 * A table or view as PostgreSQL has it.
 *
 * @param keyIsPrimary whether the schema's key is the primary key rather than another unique index
 * @param rowSecurity whether policies decide which of its rows this login sees
 */
public record PostgresTable(
        long oid,
        Storage storage,
        TableSchema schema,
        List<PostgresColumn> columns,
        boolean keyIsPrimary,
        boolean rowSecurity) {
    /** Where the rows are. */
    public enum Storage {
        OWN,
        /** In partitions, or in the table and those that inherit from it. */
        PARTITIONS,
        /** A view or a foreign table. */
        NONE
    }
}
