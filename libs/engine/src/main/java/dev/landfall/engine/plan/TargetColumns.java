package dev.landfall.engine.plan;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.engine.options.LoadOptions;
import dev.landfall.engine.target.ManagedTarget;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches a source's columns to those of {@code --target-columns}, by position. */
record TargetColumns(Map<String, String> names, List<Column> padding) {
    /** @param usersTable the table, if it is one that a user made */
    static TargetColumns of(
            Options options,
            ManagedTarget target,
            TablePath source,
            List<Column> kept,
            @Nullable TableSchema usersTable) {
        if (!options.has(LoadOptions.TARGET_COLUMNS)) {
            return new TargetColumns(Map.of(), List.of());
        } else if (options.has(MappingOptions.MAP_COLUMN)) {
            throw LandfallException.usage("%s names every column, so it cannot go with %s."
                    .formatted(LoadOptions.TARGET_COLUMNS, MappingOptions.MAP_COLUMN));
        }
        List<Column> listed = listed(options.all(LoadOptions.TARGET_COLUMNS), target, usersTable);
        List<String> own = kept.stream()
                .filter(column -> !ControlColumns.isOrigin(column))
                .map(Column::name)
                .toList();
        if (listed.stream()
                        .map(column -> column.name().toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < listed.size()) {
            throw LandfallException.usage(LoadOptions.TARGET_COLUMNS + " lists a column twice.");
        } else if (own.size() > listed.size()) {
            throw LandfallException.usage(
                    "%s has %s columns (%s), but %s has a place for only %s. List more, or pick some with %s."
                            .formatted(
                                    source,
                                    own.size(),
                                    String.join(", ", own),
                                    LoadOptions.TARGET_COLUMNS,
                                    listed.size(),
                                    TransformOptions.SELECT));
        }
        Map<String, String> names = new HashMap<>();
        for (int i = 0; i < own.size(); i++) {
            names.put(own.get(i), listed.get(i).name());
        }
        return new TargetColumns(
                names,
                listed.subList(own.size(), listed.size()).stream()
                        .map(column -> column.withNullable(true))
                        .toList());
    }

    private static List<Column> listed(List<String> typed, ManagedTarget target, @Nullable TableSchema usersTable) {
        if (!typed.equals(List.of("*"))) {
            return typed.stream()
                    .map(name -> usersTable == null
                            ? Column.of(name, DataType.of(TypeKind.TEXT))
                            : usersTable.resolve(name, LoadOptions.TARGET_COLUMNS.toString()))
                    .toList();
        } else if (usersTable == null) {
            throw LandfallException.usage(LoadOptions.TARGET_COLUMNS
                    + " * is for a table that you have made. Create it, or list the columns.");
        }
        List<String> invisible = target.invisibleColumns(usersTable.path());
        return usersTable.columns().stream()
                .filter(column -> !invisible.contains(column.name()))
                .filter(column -> ControlColumns.ALL.stream().map(Column::name).noneMatch(column.name()::equals))
                .toList();
    }
}
