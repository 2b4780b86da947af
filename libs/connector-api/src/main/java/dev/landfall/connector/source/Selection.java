package dev.landfall.connector.source;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a source which rows and columns of a table to read, and which columns identify a row. A source that cannot
 * filter rows passes its schema through {@link #whole}.
 *
 * @param where a condition in the source's own language, or null for all rows
 * @param key the columns that take the place of the table's own key, as the user typed them; empty to keep its own
 * @param columns the columns that are needed, in any letter case; empty for all. A source may return more columns
 * @param expressions further columns to add after the table's own, each as {@code expression as name} in the source's
 *     language
 * @param allowRowSecurity whether to read the rows that the source's security policies show, rather than fail if they
 *     hide any
 * @param targetTable the table that the rows will be written to, if it exists. A source that infers types may follow
 *     its types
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

    /** Returns this selection with other columns and expressions. */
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

    /**
     * Tells whether a column has to be read. If there are expressions, the condition is applied to the result of their
     * query, so that query must also have the columns which the condition names.
     */
    public boolean needs(String column) {
        return columns.isEmpty()
                || columns.stream().anyMatch(column::equalsIgnoreCase)
                || (where != null
                        && !expressions.isEmpty()
                        && Pattern.compile("(?iuU)(?<!\\w)" + Pattern.quote(column) + "(?!\\w)")
                                .matcher(where)
                                .find());
    }

    /**
     * Returns a schema with only the key and the needed columns. If that leaves none, the first column stays, since a
     * row must have one.
     */
    public TableSchema narrow(TableSchema table) {
        List<Column> kept = table.columns().stream()
                .filter(column -> needs(column.name()) || table.key().contains(column.name()))
                .toList();
        return table.withColumns(
                kept.isEmpty() ? table.columns().stream().limit(1).toList() : kept);
    }

    /** Does as {@link #keyed}, for a source that can only read all of its rows. It fails if there is a condition. */
    public TableSchema whole(TableSchema table) {
        if (where != null) {
            throw LandfallException.usage(
                    table.path() + " is read whole, so it can have no --where. Use --transform filter.");
        }
        return keyed(table);
    }

    /** Returns a schema with the key that the user has named, or unchanged if the user has named none. */
    public TableSchema keyed(TableSchema table) {
        return key.isEmpty()
                ? table
                : table.withKey(key.stream()
                        .map(typed -> table.resolve(typed, "--key").name())
                        .distinct()
                        .toList());
    }

    /** Builds the query that selects the given columns of a table, followed by the expressions. */
    public String query(String own, String from) {
        return "select " + own + ", " + String.join(", ", expressions) + " from " + from;
    }
}
