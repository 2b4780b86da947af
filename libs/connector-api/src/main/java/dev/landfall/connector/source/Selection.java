package dev.landfall.connector.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table to read, and what identifies them.
 *
 * @param where a condition in the source's own language
 * @param key columns, as the user typed them, that stand in for the table's own key; or empty
 * @param columns names, in any letter case, outside which no column is needed; empty for all. A source may give more
 * @param expressions further columns after the table's own, each as {@code expression as name} in that language
 * @param allowRowSecurity whether to read the rows that the source's policies show, instead of failing if they hide any
 * @param targetTable the table that the rows will be written to, if it exists. A source that infers types may go by it
 */
public record Selection(
        @Nullable String where,
        List<String> key,
        List<String> columns,
        List<String> expressions,
        boolean allowRowSecurity,
        @Nullable TableSchema targetTable) {
    public static final Selection ALL = new Selection(null, List.of());

    public Selection(@Nullable String where, List<String> key) {
        this(where, key, List.of(), List.of(), false, null);
    }

    /** This selection, of only some columns and with further expressions. */
    public Selection of(List<String> someColumns, List<String> further) {
        return new Selection(where, key, someColumns, further, allowRowSecurity, targetTable);
    }

    public Selection withKey(List<String> other) {
        return new Selection(where, other, columns, expressions, allowRowSecurity, targetTable);
    }

    public Selection allowingRowSecurity(boolean allowed) {
        return new Selection(where, key, columns, expressions, allowed, targetTable);
    }

    public Selection withTargetTable(@Nullable TableSchema table) {
        return new Selection(where, key, columns, expressions, allowRowSecurity, table);
    }

    /** Whether a column has to be read. With expressions the condition is put to their query, which must have its columns. */
    public boolean needs(String column) {
        return columns.isEmpty()
                || columns.stream().anyMatch(column::equalsIgnoreCase)
                || (where != null
                        && !expressions.isEmpty()
                        && Pattern.compile("(?iuU)(?<!\\w)" + Pattern.quote(column) + "(?!\\w)")
                                .matcher(where)
                                .find());
    }

    /** A table with only its key and the columns that are needed; or its first, since a row must have one. */
    public TableSchema narrow(TableSchema table) {
        List<Column> kept = table.columns().stream()
                .filter(column -> needs(column.name()) || table.key().contains(column.name()))
                .toList();
        return table.withColumns(
                kept.isEmpty() ? table.columns().stream().limit(1).toList() : kept);
    }

    /** A table under the key that was named, for a source that can only read all of its rows. */
    public TableSchema whole(TableSchema table) {
        if (where != null) {
            throw LandfallException.usage(
                    table.path() + " is read whole, so it can have no --where. Use --transform filter.");
        }
        return keyed(table);
    }

    /** A table under the key that was named, or under its own. */
    public TableSchema keyed(TableSchema table) {
        return key.isEmpty()
                ? table
                : table.withKey(key.stream()
                        .map(typed -> table.resolve(typed, "--key").name())
                        .distinct()
                        .toList());
    }

    /** The query that gives these columns of a table and then the expressions. */
    public String query(String own, String from) {
        return "select " + own + ", " + String.join(", ", expressions) + " from " + from;
    }
}
