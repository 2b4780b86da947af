package dev.landfall.engine.plan;

import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.TableRecord;
import java.util.List;

/** Finds the columns that a table's job has filled, and that someone else has dropped or renamed in the target since. */
public final class DroppedColumns {
    private DroppedColumns() {}

    /** A column that the source has just added is not among them, since no load has recorded it yet. */
    public static List<String> of(ManagedTarget target, TablePath path) {
        Ownership table = Ownership.of(target, path);
        TableSchema current = table.current();
        TableRecord.Published last = table.published();
        if (current == null
                || last == null
                || current.columnNames().containsAll(last.model().schema().columnNames())) {
            return List.of();
        }
        // A job that keeps the table as it is records columns that it never added. So may a job that only shares the
        // table.
        if (table.onSchemaChange(Jobs.settings(last.owner())) == WriteOptions.OnSchemaChange.KEEP
                || !last.job().equals(last.owner().fingerprint())) {
            return List.of();
        }
        TableSchema recorded = last.model().schema();
        TableSchema absent = new TableSchema(
                path,
                recorded.columns().stream()
                        .filter(column -> current.column(column.name()).isEmpty())
                        .toList(),
                List.of(),
                null);
        // The target knows which of them are there after all, as generated columns.
        return target.models().compare(last.model().withSchema(absent), current, null).stream()
                .filter(SchemaChange.AddColumn.class::isInstance)
                .map(add -> ((SchemaChange.AddColumn) add).column().name())
                .toList();
    }
}
