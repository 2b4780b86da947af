package dev.landfall.cdc.postgres;

import static java.util.Objects.requireNonNull;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.Widening;
import dev.landfall.jdbc.connection.Database;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * Works out what has been done to a table by comparing two of its descriptions, because PostgreSQL's log has no DDL.
 */
record CatalogDiff(Database database, PostgresLogSchema before, PostgresLogSchema now) {
    void apply(CapturedTable<PostgresLogSchema> table) {
        Map<String, String> same = now.sameColumns(before);
        if (before.catalogState().oid() != now.catalogState().oid()) {
            table.copyAgain("another table has taken its name");
        } else if (now.refusal().isPresent()
                || !Objects.equals(
                        before.catalogState().membership(), now.catalogState().membership())) {
            table.copyAgain("the log has not had all its changes");
        } else if (!keepsKey(same)) {
            table.copyAgain("its key has changed");
        } else if (!onlyWidens(same)) {
            table.copyAgain("a column has another type");
        } else {
            Optional<String> unlogged = unloggedChange();
            table.alter(now.asOf(before.copied()).with(before.partitions().plus(newPartitionsWithRows())), same);
            unlogged.ifPresent(table::refresh);
        }
    }

    private boolean keepsKey(Map<String, String> same) {
        List<String> key = before.schema().key();
        return key.stream().map(same::get).toList().equals(now.schema().key())
                && key.stream().allMatch(name -> type(before, name).equals(type(now, requireNonNull(same.get(name)))));
    }

    private boolean onlyWidens(Map<String, String> same) {
        return same.entrySet().stream()
                .allMatch(pair -> Widening.holds(type(now, pair.getValue()), type(before, pair.getKey())));
    }

    private static DataType type(PostgresLogSchema logSchema, String column) {
        return logSchema.schema().column(column).orElseThrow().type();
    }

    /** Why rows may have other values than the log has given them. */
    private Optional<String> unloggedChange() {
        CatalogState old = before.catalogState();
        CatalogState catalogState = now.catalogState();
        List<CatalogState.Attribute> added = catalogState.attributes().stream()
                .filter(column -> column.number() > old.numbered())
                .toList();
        boolean dropped = catalogState.numbered() - catalogState.attributes().size()
                > old.numbered() - old.attributes().size();
        boolean moved = old.files().entrySet().stream()
                .anyMatch(file -> !file.getValue().equals(catalogState.files().get(file.getKey())));
        // TRUNCATE and VACUUM FULL make a new file too, but alter no column.
        boolean altered =
                !added.isEmpty() || differs((was, is) -> !was.version().equals(is.version()));
        if (added.stream().anyMatch(column -> column.filled() || column.generated())) {
            return Optional.of("a new column has values in its old rows");
        } else if (dropped && !added.isEmpty()) {
            return Optional.of("columns were both dropped and added, and the log does not say when");
        } else if (moved && altered) {
            return Optional.of("its rows were rewritten");
        } else if (differs((was, is) -> !is.labels().containsAll(was.labels()))) {
            return Optional.of("an enum's label or a composite type has changed");
        } else if (differs((was, is) -> is.generated() && !was.version().equals(is.version()))) {
            return Optional.of("a generated column may have another expression");
        } else if (catalogState.partitioned() && moved) {
            return Optional.of("a partition was detached or emptied");
        } else if (moved && Boolean.FALSE.equals(catalogState.publishedByName())) {
            // PostgreSQL refuses SET UNLOGGED only to a table that is published by name.
            return Optional.of("it was rewritten, and may have been unlogged for a while");
        }
        return Optional.empty();
    }

    private boolean differs(BiPredicate<CatalogState.Attribute, CatalogState.Attribute> test) {
        return before.catalogState().attributes().stream()
                .anyMatch(was -> now.catalogState()
                        .attribute(was.number())
                        .filter(is -> test.test(was, is))
                        .isPresent());
    }

    private List<Long> newPartitionsWithRows() {
        return now.catalogState().files().keySet().stream()
                .filter(partition -> !before.catalogState().files().containsKey(partition))
                .filter(partition -> database.call(
                        session -> session.test("select coalesce(pg_relation_size(?::oid), 1) > 0", partition)))
                .toList();
    }
}
