package dev.landfall.modelsync;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.target.LoadSpec;
import dev.landfall.connector.target.SqlTarget;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.WritePlan;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decides how a target's tables follow their sources' models. It is the same for every target: a target only says how it
 * stores types, and declares which changes it can make.
 */
public record ModelSync(Target target, TargetCapabilities capabilities) {

    /**
     * The changes that would make a table hold a model.
     *
     * @param recorded the model of the table's last load, which tells the source's changes from the user's own
     * @throws LandfallException if no change could
     */
    public List<SchemaChange> compare(TableModel wanted, TableSchema current, @Nullable TableModel recorded) {
        return new ModelComparison(target::commonType, column -> boundViews(current.path(), column))
                        .changes(
                                withoutGenerated(target.storedSchema(wanted.schema()), current),
                                current,
                                recorded == null ? null : recorded.schema())
                        .stream()
                        .filter(this::matters)
                        .toList();
    }

    /** A target that has no comments or no keys loses nothing by not following the source's. */
    private boolean matters(SchemaChange change) {
        return switch (change.kind()) {
            case SET_COMMENT -> canMake(change);
            case CHANGE_KEY ->
                canMake(change) || capabilities.writeModes().contains(TargetCapabilities.WriteMode.UPSERT);
            default -> true;
        };
    }

    /** The change that gives a column with no values the type that it has in a model. */
    public SchemaChange retype(TableModel wanted, Column empty) {
        Column stored =
                target.storedSchema(wanted.schema()).column(empty.name()).orElseThrow();
        return new SchemaChange.WidenColumn(
                empty.name(), empty.type(), target instanceof SqlTarget sql ? sql.typeOf(stored) : stored.type());
    }

    /** The statements of a change, as one text. Fails if the target cannot make the change. */
    public String statement(TablePath path, SchemaChange change) {
        checkCanMake(path, change);
        return String.join(";\n", target.ddl(path, change));
    }

    /**
     * Describes a load that makes these changes. Fails if the target cannot make one of them.
     *
     * @param current null if the load is to create the table
     */
    public LoadSpec loadSpec(
            TableModel wanted, @Nullable TableSchema current, List<SchemaChange> changes, WritePlan plan) {
        TableSchema written = target.storedSchema(wanted.schema());
        if (current != null) {
            changes.forEach(change -> checkCanMake(current.path(), change));
            TableSchema changed = ModelComparison.apply(current, changes);
            written = written.withColumns(withoutGenerated(written, current).columnNames().stream()
                    .flatMap(name -> changed.column(name).stream())
                    .toList());
            written = written.withKey(written.columnNames().containsAll(changed.key()) ? changed.key() : List.of());
        }
        return new LoadSpec(wanted, current, written, changes, plan);
    }

    /** The columns and the key that a table has once a load has been committed. */
    public static TableSchema schemaAfter(LoadSpec spec) {
        return spec.current() == null ? spec.written() : ModelComparison.apply(spec.current(), spec.changes());
    }

    /** The columns and the key that a table has once a column has been renamed or dropped. Doing that twice changes nothing. */
    public static TableSchema schemaAfter(TableSchema table, SchemaChange change) {
        if (change instanceof SchemaChange.RenameColumn rename
                && table.column(rename.to()).isEmpty()) {
            UnaryOperator<String> renamed = name -> name.equals(rename.from()) ? rename.to() : name;
            return new TableSchema(
                    table.path(),
                    table.columns().stream()
                            .map(column -> column.withName(renamed.apply(column.name())))
                            .toList(),
                    table.key().stream().map(renamed).toList(),
                    table.comment());
        }
        return change instanceof SchemaChange.DropColumn drop
                ? table.withColumns(table.columns().stream()
                        .filter(column -> !column.name().equals(drop.column()))
                        .toList())
                : table;
    }

    public boolean canMake(SchemaChange change) {
        return capabilities.schemaChanges().contains(change.kind());
    }

    private void checkCanMake(TablePath path, SchemaChange change) {
        if (!canMake(change)) {
            throw LandfallException.failed(
                    "%s no longer matches its source, and this target cannot %s. Load into another table with %s, or leave the table as it is with %s keep."
                            .formatted(
                                    path,
                                    change.description(),
                                    SyncOptions.TARGET_TABLE,
                                    WriteOptions.ON_SCHEMA_CHANGE));
        }
    }

    private List<String> boundViews(TablePath path, String column) {
        return target instanceof SqlTarget sql ? sql.boundViews(path, column) : List.of();
    }

    private TableSchema withoutGenerated(TableSchema model, TableSchema current) {
        List<String> generated = target instanceof SqlTarget sql ? sql.generatedColumns(current.path()) : List.of();
        return model.withColumns(model.columns().stream()
                .filter(column -> !generated.contains(column.name()))
                .toList());
    }
}
