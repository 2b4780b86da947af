package dev.landfall.modelsync;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.DataType;
import dev.landfall.core.schema.SchemaChange;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.writer.TableDesign;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Works out the changes that make a table fit a model: it adds and widens, and never narrows or drops. A pure function.
 *
 * @param storedType the type that the target gives a column of some type
 * @param commonType a type that holds the values of the current and the incoming one
 */
record ModelComparison(
        UnaryOperator<DataType> storedType, BiFunction<DataType, DataType, Optional<DataType>> commonType) {

    TableDesign design(TableModel model, @Nullable TableSchema current, @Nullable TableModel recorded) {
        TableSchema wanted = model.schema();
        wanted = wanted.withColumns(wanted.columns().stream()
                .map(column -> column.withType(storedType.apply(column.type())))
                .toList());
        if (current == null) {
            return new TableDesign(model, null, wanted, List.of());
        }
        TableSchema before = recorded == null ? current : recorded.schema();
        List<SchemaChange> changes = new ArrayList<>();
        List<Column> written = new ArrayList<>();
        for (Column column : wanted.columns()) {
            written.add(fit(column, current, before, changes));
        }
        // A key or comment that the user gave the table stands until the source's own changes.
        List<String> key = current.key();
        if (!wanted.key().equals(before.key()) && !wanted.key().equals(key)) {
            changes.add(new SchemaChange.ChangeKey(key, wanted.key()));
            key = wanted.key();
        }
        if (wanted.comment() != null && !wanted.comment().equals(before.comment())) {
            changes.add(new SchemaChange.SetComment(null, wanted.comment()));
        }
        List<String> writtenKey = wanted.columnNames().containsAll(key) ? key : List.of();
        return new TableDesign(model, current, wanted.withColumns(written).withKey(writtenKey), changes);
    }

    private Column fit(Column incoming, TableSchema current, TableSchema before, List<SchemaChange> changes) {
        Column existing = current.column(incoming.name()).orElse(null);
        if (existing == null) {
            changes.add(new SchemaChange.AddColumn(incoming));
            return incoming;
        }
        DataType type = commonType
                .apply(existing.type(), incoming.type())
                .map(common -> common.equals(existing.type()) ? common : storedType.apply(common))
                .orElseThrow(() -> LandfallException.failed(
                        ("The column %s of %s is %s, but the source's is now %s, and neither holds the other's values."
                                        + " Rename or drop that column in the target, so that a new one is added; or load"
                                        + " into another table with --target-table.")
                                .formatted(incoming.name(), current.path(), existing.declaredType(), incoming.type())));
        if (!type.equals(existing.type())) {
            changes.add(new SchemaChange.WidenColumn(incoming.name(), existing.type(), type));
        }
        String comment = incoming.comment();
        if (comment != null
                && !comment.equals(
                        before.column(incoming.name()).map(Column::comment).orElse(null))) {
            changes.add(new SchemaChange.SetComment(incoming.name(), comment));
        }
        return incoming.withType(type);
    }
}
