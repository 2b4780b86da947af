package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.Parsers;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.Widening;
import dev.landfall.connector.target.Write;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.formats.model.Model;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Purpose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The plan that brings a table into line with a model that a user has declared.
 *
 * @param notes the differences that stay, because nothing is dropped or narrowed
 */
public record DeclaredTable(ManagedLoad table, Purpose purpose, List<String> notes) {

    /** The model's own table, or else the name of its file. */
    public static TablePath path(Model model, String file, ManagedTarget target) {
        String typed = requireNonNullElse(model.table(), file.replaceFirst("(?i)(\\.model)?\\.ya?ml$", ""));
        try {
            TablePath path = Parsers.tablePath(typed);
            if (!TableNaming.isLedgers(path)) {
                return path.schema().isEmpty() ? new TablePath(target.defaultSchema(), path.name()) : path;
            }
        } catch (IllegalArgumentException e) {
            throw LandfallException.usage(
                    "The table of the model %s must be %s, not \"%s\".".formatted(file, e.getMessage(), typed));
        }
        throw LandfallException.usage(
                "The model " + file + " names " + typed + ", but names that start with _landfall are the ledger's.");
    }

    public static DeclaredTable plan(Model model, TablePath path, Options options, ManagedTarget target) {
        Ownership table = Ownership.of(target, path);
        TableSchema current = table.current();
        TableModel wanted = new ModelMapping(options, schema(model, path))
                .map(
                        target,
                        path,
                        table.published() == null
                                ? Map.of()
                                : table.published().model().columnNames(),
                        table.usersTable());
        Job job = Jobs.ofModel(path);
        WritePlan nothing = WritePlan.of(new Write.Append(null));
        if (current == null) {
            return new DeclaredTable(
                    target.newLoad(wanted, null, List.of(), nothing),
                    new Purpose.Sync(job, job, false, null, null),
                    List.of());
        }
        if (model.key().isEmpty() && wanted.schema().columnNames().containsAll(current.key())) {
            wanted = wanted.withSchema(wanted.schema().withKey(current.key()));
        }
        // The model speaks of the table as it is, not of what a source had at its last load.
        List<SchemaChange> changes = target.models().compare(wanted, current, wanted.withSchema(current)).stream()
                .filter(change -> !(change instanceof SchemaChange.ChangeKey
                        && model.key().isEmpty()))
                .toList();
        return new DeclaredTable(
                target.newLoad(wanted, current, changes, nothing),
                new Purpose.Correction(job, List.of()),
                notes(wanted.schema(), current));
    }

    private static TableSchema schema(Model model, TablePath path) {
        List<Column> columns = new ArrayList<>();
        for (Model.Field field : model.columns()) {
            DataType type = field.type();
            if (type == null) {
                throw LandfallException.usage(
                        "The column %s of %s has no type in its model, and there are no rows to infer one from."
                                .formatted(field.name(), path));
            }
            columns.add(new Column(field.name(), type, type.toString(), true, null, field.comment()));
        }
        return new TableSchema(path, columns, model.key(), model.comment());
    }

    private static List<String> notes(TableSchema wanted, TableSchema current) {
        List<String> notes = new ArrayList<>();
        for (Column column : current.columns()) {
            Optional<DataType> declared = wanted.column(column.name()).map(Column::type);
            if (declared.isEmpty() && !column.name().startsWith("_")) {
                notes.add("The column " + column.name() + " is not in the model; it stays.");
            } else if (declared.isPresent()
                    && Widening.holds(column.type(), declared.get())
                    && !Widening.holds(declared.get(), column.type())) {
                notes.add("The column " + column.name() + " is " + column.declaredType()
                        + ", which is wider than the model's; it stays so.");
            }
        }
        return notes;
    }
}
