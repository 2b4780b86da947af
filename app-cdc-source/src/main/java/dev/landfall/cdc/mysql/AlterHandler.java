package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.CapturedTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Applies a logged ALTER TABLE to the captured table that it names. */
record AlterHandler(Server server, CapturedTables capturedTables, Renames renames) {

    /** Reads the statement from its clauses on. */
    void apply(Name name, Statements.Statement statement, boolean keepsRows) {
        List<SqlTokens> clauses = new ArrayList<>();
        Name renamed = name;
        for (SqlTokens clause : statement.tokens().clauses()) {
            SqlTokens ahead = clause.ahead();
            if (ahead.take("RENAME") && !ahead.takeAny("COLUMN", "INDEX", "KEY")) {
                ahead.takeAny("TO", "AS", "=");
                renamed = ahead.table(server, statement.database());
            } else {
                clauses.add(clause);
                if (ahead.skipPast("TABLE")) {
                    capturedTables.invalidate(
                            ahead.table(server, statement.database()), "it has been exchanged with a partition");
                }
            }
        }
        boolean moves = !renamed.equals(name);
        boolean renamesColumns = clauses.stream()
                .anyMatch(clause -> clause.peek().is("CHANGE") || clause.ahead().take("RENAME", "COLUMN"));
        if (name.isUnread() && renamesColumns) {
            capturedTables
                    .mayBe(name)
                    .forEach(table -> CapturedTables.hold(
                            table, statement.heldFor("its names are in another character set than UTF-8")));
        }
        if (statement.doubtful()) {
            capturedTables.invalidate(name, Statements.DOUBTFUL);
            capturedTables.invalidate(renamed, Statements.DOUBTFUL);
            if (renamesColumns || moves) {
                capturedTables
                        .find(name)
                        .ifPresent(table -> CapturedTables.hold(
                                table, statement.heldFor("it may have failed, or meant a temporary table")));
            }
            return;
        }
        if (!keepsRows || !clauses.stream().allMatch(clause -> Clause.read(clause.ahead()) == Clause.HARMLESS)) {
            alter(name, clauses, statement, keepsRows);
        }
        if (moves) {
            renames.apply(List.of(Map.entry(name, renamed)));
        }
    }

    private void alter(Name name, List<SqlTokens> clauses, Statements.Statement statement, boolean keepsRows) {
        String why = "an ALTER TABLE may have changed its rows or its keys";
        CapturedTable<MySqlLogSchema> table = capturedTables
                .find(name)
                .filter(found -> found.logSchema().isPresent())
                .orElse(null);
        if (table == null) {
            if (!keepsRows
                    || !clauses.stream()
                            .allMatch(clause -> Clause.read(clause.ahead()).keepsRows())) {
                capturedTables.invalidate(name, why);
            }
            return;
        }
        MySqlLogSchema logSchema = table.logSchema().orElseThrow();
        Alteration alteration =
                new Alteration(name, logSchema, clauses, server.mariadb(), keepsRows && statement.plain());
        alteration.ambiguity().ifPresent(ambiguity -> CapturedTables.hold(table, statement.heldFor(ambiguity)));
        if (!alteration.isExact()) {
            capturedTables.invalidate(name, why);
        }
        MySqlLogSchema altered = alteration.result().orElse(null);
        if (altered == null || alteration.ambiguity().isPresent()) {
            CapturedTables.invalidateColumns(table);
            return;
        }
        table.alter(altered, alteration.sameColumns());
        followRenames(name, table, alteration.sameColumns());
        if (alteration.fillsRows()) {
            table.refresh("a new column has values in its old rows");
        }
    }

    /** Cascades go by their columns' names, which are read again with a copy. */
    private void followRenames(Name name, CapturedTable<MySqlLogSchema> table, Map<String, String> same) {
        Predicate<List<String>> renamed =
                columns -> !columns.stream().allMatch(column -> column.equals(same.get(column)));
        Stream.concat(Stream.of(table), capturedTables.childrenOf(name).stream())
                .filter(each -> each.logSchema().orElseThrow().cascades().stream()
                        .anyMatch(cascade -> (cascade.child().equals(name) && renamed.test(cascade.columns()))
                                || (cascade.parent().equals(name) && renamed.test(cascade.parentColumns()))))
                .forEach(each -> each.refresh("a column of its foreign key has been renamed"));
    }
}
