package dev.landfall.writer;

import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.schema.ControlColumns;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table is, and what a load will make of it.
 *
 * @param current null if the table is yet to be created
 * @param written the model's columns in their real types, with the key that the table will have
 * @param changes what turns the current table into one that fits
 */
public record TableDesign(
        TableModel model, @Nullable TableSchema current, TableSchema written, List<SchemaChange> changes) {

    public TablePath path() {
        return written.path();
    }

    /** The written columns, then the control columns. */
    public TableSchema withControlColumns() {
        return written.withColumns(Stream.concat(written.columns().stream(), ControlColumns.ALL.stream())
                .toList());
    }

    public <C extends SchemaChange> List<C> changes(Class<C> kind) {
        return changes.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
