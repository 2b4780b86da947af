package dev.landfall.modelsync;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.schema.TableSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Works out the changes that make a table fit a model: it adds and widens, and never narrows or drops. A pure function.
 *
 * @param commonType a type that holds the values of the current column and of the incoming one
 * @param boundViews for a column, the views that would follow it if it were renamed
 */
record ModelComparison(
        BiFunction<Column, Column, Optional<DataType>> commonType, Function<String, List<String>> boundViews) {

    /** A key or comment that the user gave the table stands until the source's own differs from the recorded one. */
    List<SchemaChange> changes(TableSchema wanted, TableSchema current, @Nullable TableSchema recorded) {
        TableSchema before = requireNonNullElse(recorded, wanted);
        List<SchemaChange> changes = new ArrayList<>();
        wanted.columns().forEach(column -> fit(column, current, before, changes));
        if (!wanted.key().equals(before.key()) && !wanted.key().equals(current.key())) {
            changes.add(new SchemaChange.ChangeKey(current.key(), wanted.key()));
        }
        if (wanted.comment() != null && !wanted.comment().equals(before.comment())) {
            changes.add(new SchemaChange.SetComment(null, wanted.comment()));
        }
        return changes;
    }

    private void fit(Column incoming, TableSchema current, TableSchema before, List<SchemaChange> changes) {
        Column existing = current.column(incoming.name()).orElse(null);
        if (existing == null) {
            changes.add(new SchemaChange.AddColumn(incoming));
            return;
        }
        DataType type = commonType
                .apply(existing, incoming)
                .orElseThrow(() -> LandfallException.failed(
                        ("The column %s of %s is %s, but the source's is now %s, and neither holds the other's values."
                                        + " Rename or drop that column in the target, so that a new one is added; or"
                                        + " convert the new values with --type-map or --on-schema-change keep; or load"
                                        + " into another table with --target-table.%s")
                                .formatted(
                                        incoming.name(),
                                        current.path(),
                                        existing.declaredType(),
                                        incoming.type(),
                                        viewAdvice(incoming.name()))));
        if (!type.equals(existing.type())) {
            changes.add(new SchemaChange.WidenColumn(incoming.name(), existing.type(), type));
        }
        String comment = incoming.comment();
        if (comment != null
                && !comment.equals(
                        before.column(incoming.name()).map(Column::comment).orElse(null))) {
            changes.add(new SchemaChange.SetComment(incoming.name(), comment));
        }
    }

    private String viewAdvice(String column) {
        List<String> views = boundViews.apply(column);
        return views.isEmpty()
                ? ""
                : " Before you rename it, drop the views that read it, and create them again after the sync; they would otherwise go on reading the old column: %s."
                        .formatted(String.join(", ", views));
    }

    /** The columns and key that a table has after some changes. */
    static TableSchema apply(TableSchema table, List<SchemaChange> changes) {
        Map<String, Column> columns = new LinkedHashMap<>();
        table.columns().forEach(column -> columns.put(column.name(), column));
        List<String> key = table.key();
        String comment = table.comment();
        for (SchemaChange change : changes) {
            if (change instanceof SchemaChange.AddColumn add) {
                columns.put(add.column().name(), add.column());
            } else if (change instanceof SchemaChange.WidenColumn widen) {
                columns.computeIfPresent(widen.column(), (name, column) -> column.withType(widen.to()));
            } else if (change instanceof SchemaChange.ChangeKey changed) {
                key = changed.to();
            } else if (change instanceof SchemaChange.SetComment set) {
                if (set.column() == null) {
                    comment = set.comment();
                } else {
                    columns.computeIfPresent(set.column(), (name, column) -> column.withComment(set.comment()));
                }
            }
        }
        return new TableSchema(table.path(), List.copyOf(columns.values()), key, comment);
    }
}
