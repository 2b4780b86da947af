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
 * What some DDL is about, and which of it the source goes on filling afterwards.
 *
 * @param tables by their names both before and after
 * @param liveColumns those that the source fills; none if the DDL is about whole tables
 * @param retired the tables that it no longer fills, by their names afterwards
 */
public record DdlScope(List<TablePath> tables, Set<String> liveColumns, Set<TablePath> retired) {
    /** For one table with its model from then on, or with none if no more rows are to come. */
    public static DdlScope of(TablePath table, @Nullable TableModel model) {
        return model == null
                ? new DdlScope(List.of(table), Set.of(), Set.of(table))
                : new DdlScope(List.of(table), Set.copyOf(model.schema().columnNames()), Set.of());
    }

    /** Whether the source goes on filling a column, or with none given its table. */
    public boolean isLive(TablePath table, @Nullable String column) {
        return !retired.contains(table) && (column == null || liveColumns.isEmpty() || liveColumns.contains(column));
    }

    /** A table that makes way for another is one that the source has dropped. */
    static DdlScope of(List<TableRename> moves) {
        return new DdlScope(
                moves.stream()
                        .flatMap(move -> Stream.of(move.from(), move.to()))
                        .distinct()
                        .toList(),
                Set.of(),
                moves.stream()
                        .filter(move -> moves.stream()
                                .anyMatch(other ->
                                        !other.equals(move) && other.to().equals(move.from())))
                        .map(TableRename::to)
                        .collect(Collectors.toSet()));
    }
}
