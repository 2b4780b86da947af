package dev.landfall.connector.schema;

import dev.landfall.connector.error.LandfallException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The model of a table. Rows carry it wherever they go.
 *
 * @param key the names of the columns that identify a row, in order; empty if there are none
 */
public record TableSchema(
        TablePath path,
        List<Column> columns,
        List<String> key,
        @Nullable String comment) {

    public TableSchema {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public Optional<Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    public TableSchema withColumns(List<Column> newColumns) {
        return new TableSchema(path, newColumns, key, comment);
    }

    public TableSchema withPath(TablePath newPath) {
        return new TableSchema(newPath, columns, key, comment);
    }

    public TableSchema withKey(List<String> newKey) {
        return new TableSchema(path, columns, newKey, comment);
    }

    /**
     * Finds the column that a user means: the one of exactly that name, or the only one that differs in case alone.
     *
     * @param option the option that named it, for the error
     */
    public Column resolve(String typed, String option) {
        List<Column> alike = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(typed))
                .toList();
        return column(typed)
                .or(() -> alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty())
                .orElseThrow(() -> LandfallException.usage("%s names the column %s, but %s has only: %s."
                        .formatted(option, typed, path, String.join(", ", columnNames()))));
    }
}
