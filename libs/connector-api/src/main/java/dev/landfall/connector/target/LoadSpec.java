package dev.landfall.connector.target;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a load will do to a table. Model sync has decided all of it.
 *
 * @param model the table that the source's rows would make, with the names that its columns were given
 * @param current the table as it is; null if the load creates it
 * @param written the columns that the load fills, in their stored types. It has the table's key, if that is among them
 * @param changes what the commit does to the current table
 */
public record LoadSpec(
        TableModel model,
        @Nullable TableSchema current,
        TableSchema written,
        List<SchemaChange> changes,
        WritePlan plan) {
    public TablePath path() {
        return written.path();
    }

    public Write write() {
        return plan.write();
    }

    /** The columns that the writers' rows have: the written ones, and for {@link Write.Changes} the mark of a delete. */
    public TableSchema staged() {
        return write() instanceof Write.Changes
                ? written.withColumns(Stream.concat(written.columns().stream(), Stream.of(ControlColumns.DELETE))
                        .toList())
                : written;
    }

    /** The model that the ledger keeps once the load is committed. */
    public TableModel committedModel() {
        TableSchema schema = model.schema();
        return model.withSchema(schema.withColumns(Stream.concat(schema.columns().stream(), plan.omitted().stream())
                .toList()));
    }
}
