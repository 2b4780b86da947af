package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.ledger.TableRename;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that some DDL affects, and the parts of them that the source still fills afterwards.
 *
 * @param tables the tables, by their names both before and after the DDL
 * @param liveColumns the columns that the source fills; empty if the DDL is about whole tables
 * @param retired the tables that the source no longer fills, by their names afterwards
 */
public record DdlScope(List<TablePath> tables, Set<String> liveColumns, Set<TablePath> retired) {
    /**
     * Returns the scope of DDL on one table. The model is the table's from then on, or null if no more rows will come.
     */
    public static DdlScope of(TablePath table, @Nullable TableModel model) {
        return model == null
                ? new DdlScope(List.of(table), Set.of(), Set.of(table))
                : new DdlScope(List.of(table), Set.copyOf(model.schema().columnNames()), Set.of());
    }

    /** Returns whether the source still fills a column or, if the column is null, the table. */
    public boolean isLive(TablePath table, @Nullable String column) {
        return !retired.contains(table) && (column == null || liveColumns.isEmpty() || liveColumns.contains(column));
    }

    /** Returns the scope of renames. A table that gives up its name to another is one that the source has dropped. */
    static DdlScope of(List<TableRename> renames) {
        return new DdlScope(
                renames.stream()
                        .flatMap(rename -> Stream.of(rename.from(), rename.to()))
                        .distinct()
                        .toList(),
                Set.of(),
                renames.stream()
                        .filter(rename -> renames.stream()
                                .anyMatch(other ->
                                        !other.equals(rename) && other.to().equals(rename.from())))
                        .map(TableRename::to)
                        .collect(Collectors.toSet()));
    }
}
