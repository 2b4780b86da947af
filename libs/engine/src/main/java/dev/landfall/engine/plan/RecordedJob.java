package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.TableRecord;
import dev.landfall.transform.Transforms;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A loaded table's own job, laid over its source and the table as they are now, with no change to either.
 *
 * @param loaded the table in the target
 * @param model the wanted model, less the columns that the table lacks and that no load has tried to fill
 * @param key the staged columns that identify a row; empty if none do
 * @param cursor the source's column by which the job reads, if it does
 * @param leftOut the source's columns that the table lacks by someone's decision
 * @param lacking the source's columns that the table lacks, and that a sync would add
 */
public record RecordedJob(
        Scan read,
        ManagedLoad loaded,
        boolean allowsRowSecurity,
        TableModel model,
        RowMapping mapping,
        Write write,
        List<String> key,
        @Nullable String cursor,
        List<String> leftOut,
        List<String> lacking) {

    /** Whether this is still the table that was published, rather than another under its name. */
    public static boolean stillHolds(ManagedTarget target, TableSchema current, TableRecord record) {
        return Ownership.of(target, current, record).published() != null;
    }

    public static RecordedJob of(
            Source source, SourceTable from, ManagedTarget target, TableSchema current, TableRecord record) {
        Ownership table = Ownership.of(target, current, record);
        Job owner = requireNonNull(table.published()).owner();
        TableModel recorded = requireNonNull(table.recordedModel());
        Options options = Jobs.settings(owner);
        Transforms transforms = new Transforms(options);
        Jobs.checkHashKeys(owner, transforms);
        Scan read = transforms.read(source, Jobs.asRead(owner, from));
        TableModel wanted = new ModelMapping(options, read.schema())
                .map(target, current.path(), recorded.columnNames(), table.usersTable());
        WriteChoice choice = Jobs.replacedInstead(owner)
                ? new WriteChoice(Write.Replace.ALL, null, List.of())
                : WriteChoice.of(options, target, read.schema(), wanted, table, false);

        boolean keeps = table.onSchemaChange(options) == WriteOptions.OnSchemaChange.KEEP;
        List<String> leftOut = new ArrayList<>();
        List<String> lacking = new ArrayList<>();
        List<Column> columns = new ArrayList<>(wanted.schema().columns());
        for (String original : read.schema().columnNames()) {
            String name = wanted.columnNames().getOrDefault(original, "");
            if (wanted.schema().column(name).isEmpty() || current.column(name).isPresent()) {
                continue;
            }
            boolean tried = recorded.schema().column(name).isPresent();
            boolean skipped = !tried
                    && recorded.columnNames().containsKey(original)
                    && options.is(WriteOptions.ON_SCHEMA_CHANGE, WriteOptions.OnSchemaChange.APPROVE);
            (skipped || (keeps && tried) ? leftOut : lacking).add(original);
            if (!keeps || !tried) {
                columns.removeIf(column -> column.name().equals(name));
            }
        }
        TableModel model = wanted.withSchema(wanted.schema().withColumns(columns));
        ManagedLoad loaded = target.newLoad(model, current, List.of(), WritePlan.of(Write.Replace.ALL));
        TableSchema staged = loaded.staged();
        RowMapping mapping = RowMapping.of(options, read.schema(), model, current, staged);
        List<String> key = choice.write().key().isEmpty()
                ? wanted.schema().key()
                : choice.write().key();
        return new RecordedJob(
                read,
                loaded,
                options.isOn(SyncOptions.ALLOW_ROW_SECURITY),
                model,
                mapping,
                choice.write(),
                staged.columnNames().containsAll(key) ? key : List.of(),
                choice.cursor(),
                leftOut,
                lacking);
    }

    /** The table's columns that a sync would widen, or stop for. */
    public List<String> tooNarrow(ManagedTarget target, TableSchema current, TableRecord record) {
        Ownership table = Ownership.of(target, current, record);
        WriteOptions.OnSchemaChange rule = table.onSchemaChange(
                Jobs.settings(requireNonNull(table.published()).owner()));
        if (rule == WriteOptions.OnSchemaChange.KEEP || rule == WriteOptions.OnSchemaChange.APPROVE) {
            return List.of();
        }
        return target.models().compare(model, current, table.recordedModel()).stream()
                .filter(SchemaChange.WidenColumn.class::isInstance)
                .map(change -> ((SchemaChange.WidenColumn) change).column())
                .toList();
    }
}
