package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import dev.landfall.connector.target.Write;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.modelsync.ChangePolicy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The result of fitting a table to its source's model, under {@code --on-schema-change}.
 *
 * @param model the wanted model, without the columns whose adding the user has skipped
 * @param changes the schema changes that the load will make
 */
record ModelFit(TableModel model, List<SchemaChange> changes) {

    /**
     * @param proposals receives any statements that must wait for the user's approval
     */
    static ModelFit of(
            Options options,
            ManagedTarget target,
            TableModel wanted,
            Ownership table,
            Consumer<List<String>> proposals) {
        TableSchema current = table.current();
        WriteOptions.OnSchemaChange rule = table.onSchemaChange(options);
        if (current == null || rule == WriteOptions.OnSchemaChange.KEEP) {
            return new ModelFit(wanted, List.of());
        }
        List<SchemaChange> changes = new ArrayList<>(target.models().compare(wanted, current, table.recordedModel()));
        changes.addAll(new InferredTypes(options, target, table, wanted).firstTypes());
        ChangePolicy.Decision decision = table.changePolicy(options, target, proposals)
                .decide(wanted, changes, new ModelFit(wanted, changes).gone(table));
        return new ModelFit(decision.model(), decision.changes());
    }

    /** The columns that the last load had and this one has not. */
    List<String> gone(Ownership table) {
        TableModel recorded = table.recordedModel();
        return recorded == null
                ? List.of()
                : recorded.schema().columnNames().stream()
                        .filter(column -> model.schema().column(column).isEmpty())
                        .toList();
    }

    /** Tells of each column that the last load filled and this one does not. */
    List<String> notes(Ownership table, TableSchema source, Write write) {
        Set<String> inSource =
                source.columnNames().stream().map(model.columnNames()::get).collect(Collectors.toSet());
        String kept = write.equals(Write.Replace.ALL) ? "" : " Earlier rows keep their values in it until you drop it.";
        return gone(table).stream()
                .map(column -> "The column " + column
                        + (inSource.contains(column) ? " is left out" : " is gone from the source")
                        + "; it stays in the target." + kept)
                .toList();
    }

    /** The columns in which rows loaded before may lack the values that the source has for them now. */
    List<String> staleColumns(Ownership table, @Nullable Position position) {
        TableModel recorded = requireNonNullElse(table.recordedModel(), model);
        Map<String, DataType> loaded =
                new HashMap<>(position == null ? Position.columns(recorded, List.of()) : position.columns());
        changes.stream()
                .filter(SchemaChange.AddColumn.class::isInstance)
                .forEach(add ->
                        loaded.remove(((SchemaChange.AddColumn) add).column().name()));
        return model.schema().columns().stream()
                .filter(column -> {
                    DataType before = loaded.get(column.name());
                    return before == null
                            || before.kind() != column.type().kind()
                            || !Widening.holds(column.type(), before);
                })
                .map(Column::name)
                .toList();
    }

    /**
     * Whether a column of the key turns into text that the target's server spells, and so perhaps not as the source does.
     * Where DDL commits by itself, a load that failed may have turned it already.
     */
    boolean respells(List<String> key, Ownership table) {
        TableSchema current = table.current();
        TableModel recorded = table.usersOwn() ? null : table.recordedModel();
        return current != null
                && key.stream().flatMap(name -> current.column(name).stream()).anyMatch(column -> {
                    String name = column.name();
                    if (!column.type().kind().isText()) {
                        return !hasOneSpelling(column)
                                && changes.stream()
                                        .anyMatch(change -> change instanceof SchemaChange.WidenColumn widen
                                                && widen.column().equals(name)
                                                && widen.to().kind().isText());
                    }
                    return recorded != null
                            && recorded.schema()
                                    .column(name)
                                    .filter(before -> !hasOneSpelling(before))
                                    .isPresent()
                            && model.schema()
                                    .column(name)
                                    .filter(wanted -> wanted.type().kind().isText())
                                    .isPresent();
                });
    }

    /** MySQL keeps a boolean as an integer, and can pad one with zeros. */
    private static boolean hasOneSpelling(Column column) {
        return column.type().kind().isText()
                || (Set.of(TypeKind.INT16, TypeKind.INT32, TypeKind.INT64, TypeKind.UUID)
                                .contains(column.type().kind())
                        && !column.declaredType().matches("tinyint\\(1\\).*|.* zerofill"));
    }

    boolean has(Class<? extends SchemaChange> kind) {
        return changes.stream().anyMatch(kind::isInstance);
    }
}
