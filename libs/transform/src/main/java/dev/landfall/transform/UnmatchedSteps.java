package dev.landfall.transform;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the steps that match no column of any table. That matters most for a mask, which would let its column through.
 * Thread-safe.
 */
public final class UnmatchedSteps {

    private final List<Step> steps;
    private final Map<TablePath, List<String>> seen = new ConcurrentHashMap<>();

    UnmatchedSteps(List<Step> steps) {
        this.steps = steps;
    }

    void see(TablePath table, List<String> columns) {
        if (!steps.isEmpty()) {
            seen.put(table, columns);
        }
    }

    /** Counts the columns that a table once had among its own, since a change log may still bring them. */
    public void remember(TableSchema table) {
        if (!steps.isEmpty()) {
            seen.merge(
                    table.path(),
                    table.columnNames(),
                    (now, earlier) ->
                            Stream.concat(now.stream(), earlier.stream()).toList());
        }
    }

    private List<String> columnsFor(Step step) {
        return seen.entrySet().stream()
                .filter(table -> step.isFor(table.getKey()))
                .flatMap(table -> table.getValue().stream())
                .distinct()
                .toList();
    }

    /**
     * Fails for a step that names a table or a column which is not there, and returns a sentence for each pattern that
     * matches nothing.
     *
     * @param selected how many tables the job has
     * @param hasCatalog whether the source shows its columns even when it has nothing new to read
     */
    public List<String> check(Source source, int selected, boolean hasCatalog) {
        if (seen.isEmpty() && !steps.isEmpty() && hasCatalog && source.tables().isEmpty()) {
            Step.byName(steps)
                    .filter(step -> step.conceals() && !step.column().isPattern())
                    .findFirst()
                    .ifPresent(step -> {
                        throw step.text()
                                .wrong(
                                        "the source has no table yet that shows this column. Make the table first, or write "
                                                + step.column().name() + "*");
                    });
        }
        if (seen.isEmpty()) {
            return List.of();
        }
        for (Step step : steps) {
            if (seen.keySet().stream().noneMatch(step::isFor)
                    && source.tables().stream().map(SourceTable::path).noneMatch(step::isFor)) {
                throw step.text().wrong("the source has no table " + step.table());
            }
        }
        List<String> warnings = new ArrayList<>();
        Step.byName(steps)
                .filter(step -> seen.keySet().stream().anyMatch(step::isFor))
                .forEach(step -> {
                    List<String> columns = columnsFor(step);
                    String suggestion = Spelling.suggestion(step.column().name(), columns);
                    String unmatched = "%s %s matches no column of the selected tables.%s"
                            .formatted(TransformOptions.TRANSFORM, step.text(), suggestion);
                    // Files that have nothing new are not looked into, and may well have the column.
                    boolean sure = seen.size() >= selected || !suggestion.isEmpty() || (step.conceals() && hasCatalog);
                    if (columns.stream().anyMatch(step.column()::matches)) {
                        return;
                    } else if (step.column().isPattern()) {
                        warnings.add(unmatched);
                    } else if (sure) {
                        throw LandfallException.usage(unmatched);
                    }
                });
        return warnings;
    }

    /** For a change log, whose tables may be made later: fails if this one seems to have a column that was meant. */
    public void checkNoneIsMissed(TableSchema table) {
        Step.byName(steps)
                .filter(step -> step.conceals()
                        && step.isFor(table.path())
                        && !step.column().isPattern())
                .forEach(step -> {
                    if (table.columnNames().stream().noneMatch(step.column()::matches)) {
                        String suggestion = Spelling.suggestion(step.column().name(), table.columnNames());
                        if (!suggestion.isEmpty()
                                && step.column().name().length() > 3
                                && columnsFor(step).stream().noneMatch(step.column()::matches)) {
                            throw step.text()
                                    .wrong("%s has no such column.%s If it is another table's, write table.column"
                                            .formatted(table.path(), suggestion));
                        }
                    }
                });
    }

    /** Fails if a concealed column has gone while one that is not concealed has come: it may have been renamed. */
    public void checkNotRenamed(TablePath table, Collection<String> before, Collection<String> now) {
        Predicate<String> concealed = column -> conceals(table, column);
        before.stream()
                .filter(column -> !now.contains(column))
                .filter(concealed)
                .findFirst()
                .ifPresent(gone -> now.stream()
                        .filter(column -> !before.contains(column))
                        .filter(concealed.negate())
                        .findFirst()
                        .ifPresent(come -> {
                            throw LandfallException.usage(
                                    "The masked column %s of %s is gone, and %s is new, so it may be the same one renamed. Change %s to suit, and give %s once."
                                            .formatted(
                                                    gone,
                                                    table,
                                                    come,
                                                    TransformOptions.TRANSFORM,
                                                    SyncOptions.TAKE_OVER));
                        }));
    }

    /** Fails if a table's new name would take a concealed column out of its step's reach. */
    public void checkStaysMasked(TableSchema table, TablePath renamed) {
        for (String column : table.columnNames()) {
            if (conceals(table.path(), column) && !conceals(renamed, column)) {
                throw LandfallException.usage(
                        "%s, whose column %s is masked, has been renamed to %s. Add a %s that masks it under that name too."
                                .formatted(table.path(), column, renamed, TransformOptions.TRANSFORM));
            }
        }
    }

    public boolean conceals(TablePath table, String column) {
        return Step.byName(steps)
                .anyMatch(step ->
                        step.conceals() && step.isFor(table) && step.column().matches(column));
    }
}
