package dev.landfall.cdc.flow;

import dev.landfall.core.schema.TableSchema;

/** What a log must know of a table to read its changes. It is kept in the checkpoint, as JSON. */
public interface Shape {
    TableSchema schema();

    /** Whether some of the table's rows are to be copied, and added to those that the target has. */
    default boolean lacksRows() {
        return false;
    }
}
