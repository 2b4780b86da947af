package dev.landfall.transform;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.ColumnPattern;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.NameRule;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SourceTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the options that name a column which none of a run's tables has, and which is therefore probably misspelt. The
 * caller passes each table to {@link #see}, and then calls {@link #check}.
 */
public final class UnusedRules {
    private final Options options;
    private final Source source;
    private final int tables;
    private final Transforms transforms;
    private final Queue<TableSchema> seen = new ConcurrentLinkedQueue<>();

    /** @param tables how many tables the run has */
    public UnusedRules(Options options, Source source, int tables) {
        this.source = source;
        this.options = options;
        this.tables = tables;
        this.transforms = new Transforms(options);
    }

    /** The run's transforms. Their steps are checked together with the other rules. */
    public Transforms transforms() {
        return transforms;
    }

    /** Fails if a column that the last load masked may have come back under another name. */
    public void checkStillMasked(@Nullable TableModel last, TableSchema now) {
        // The last load of a table that has no owner may have had another source.
        if (last != null
                && transforms.conceals()
                && !options.isOn(SyncOptions.TAKE_OVER)
                && !options.isOn(WriteOptions.NO_OWNER)) {
            transforms
                    .unmatchedSteps()
                    .checkNotRenamed(
                            now.path(),
                            last.columnNames().entrySet().stream()
                                    .filter(name -> last.schema()
                                            .column(name.getValue())
                                            .isPresent())
                                    .map(Map.Entry::getKey)
                                    .toList(),
                            now.columnNames());
        }
    }

    /** For a source that sends as it reads: fails before its first row if a column that was to stay out, or be masked, would get through. */
    public static List<String> checkExclusions(Options options, Source source, List<SourceTable> tables) {
        return checkExclusions(options, source, tables, List.of());
    }

    /** Likewise for a change log. A rule may still be needed for the earlier tables, as the log has last had them. */
    public static List<String> checkExclusions(
            Options options, Source source, List<SourceTable> tables, List<TableSchema> earlier) {
        UnusedRules rules = new UnusedRules(
                options.with(
                        MappingOptions.EXCLUDE_COLUMN,
                        options.all(MappingOptions.EXCLUDE_COLUMN).stream()
                                .filter(typed -> earlier.stream()
                                        .noneMatch(table -> table.columnNames().stream()
                                                .anyMatch(column ->
                                                        ColumnPattern.of(typed).matches(table.path(), column))))
                                .toList()),
                source,
                tables.size());
        for (SourceTable table : options.has(MappingOptions.EXCLUDE_COLUMN) || !rules.transforms.isNone()
                ? tables
                : List.<SourceTable>of()) {
            TableSchema schema;
            try {
                schema = rules.transforms.read(source, table).schema();
            } catch (LandfallException e) {
                if (e.kind() == LandfallException.Kind.TRANSIENT) {
                    throw e;
                }
                // Reading its rows will say what is wrong with it.
                continue;
            }
            rules.see(schema);
            ExcludedColumns.of(options).checkKeepsKey(schema);
        }
        earlier.forEach(rules.transforms.unmatchedSteps()::remember);
        return rules.check();
    }

    /** Takes note of a table, and fails if a column that is to be left out of just this one is not in it, or is a field. */
    public void see(TableSchema table) {
        seen.add(table);
        ExcludedColumns excluded = ExcludedColumns.of(options);
        excluded.checkNoFieldIsMissed(table);
        excluded.checkNoneNamesFields(
                table, rule -> source.tables().stream().anyMatch(other -> rule.isFor(other.path())));
        for (String typed : options.all(MappingOptions.EXCLUDE_COLUMN)) {
            ColumnPattern pattern = ColumnPattern.of(typed);
            if (pattern.table() != null
                    && !Glob.hasWildcard(typed)
                    && pattern.isFor(table.path())
                    && table.columnNames().stream().noneMatch(pattern.column()::equalsIgnoreCase)) {
                throw LandfallException.usage(unmatched(MappingOptions.EXCLUDE_COLUMN, typed));
            }
        }
    }

    /**
     * Fails where the mistake would do harm, by replacing every table or by letting a column through, and returns a
     * sentence for each other one.
     */
    public List<String> check() {

        for (String cursor : options.all(CursorOptions.CURSOR)) {
            if (tables > 1
                    && seen.size() == tables
                    && !anyColumn((table, column) -> column.name().equalsIgnoreCase(cursor))) {
                throw LandfallException.usage(unmatched(CursorOptions.CURSOR, cursor));
            }
        }
        List<String> warnings = new ArrayList<>(transforms
                .unmatchedSteps()
                .check(
                        source,
                        tables,
                        !SourceConnector.of(options).capabilities().has(Feature.OWN_POSITION)));
        for (String typed : options.all(MappingOptions.EXCLUDE_COLUMN)) {
            ColumnPattern pattern = ColumnPattern.of(typed);
            if (matches(pattern) || Glob.hasWildcard(pattern.column()) || seen.isEmpty()) {
                continue;
            }
            // With a part of the database, the column may be in a table that is not among these.
            boolean all = !options.has(SyncOptions.TABLE) && seen.size() == tables;
            boolean misspelt = pattern.table() == null
                    ? all || !suggestion(pattern.column()).isEmpty()
                    : source.tables().stream().noneMatch(table -> pattern.isFor(table.path()))
                            || (all && Glob.hasWildcard(typed));
            if (misspelt) {
                throw LandfallException.usage(unmatched(MappingOptions.EXCLUDE_COLUMN, typed));
            }
            if (pattern.table() == null) {
                warnings.add(unmatched(MappingOptions.EXCLUDE_COLUMN, typed));
            }
        }
        for (Option<NameRule> option : List.of(MappingOptions.MAP_COLUMN, MappingOptions.TYPE_MAP)) {
            for (NameRule rule : options.all(option)) {
                ColumnPattern pattern = ColumnPattern.of(rule.from());
                if (isAboutThese(pattern)
                        && !matches(pattern)
                        && !anyColumn((table, column) -> rule.namesTypeOf(column))) {
                    warnings.add(unmatched(option, rule.from()));
                }
            }
        }
        return warnings;
    }

    private boolean isAboutThese(ColumnPattern pattern) {
        return !options.has(SyncOptions.TABLE) || seen.stream().anyMatch(table -> pattern.isFor(table.path()));
    }

    private boolean matches(ColumnPattern pattern) {
        return anyColumn((table, column) -> pattern.matches(table, column.name()));
    }

    private boolean anyColumn(BiPredicate<TablePath, Column> test) {
        return seen.stream()
                .anyMatch(table -> table.columns().stream().anyMatch(column -> test.test(table.path(), column)));
    }

    private String unmatched(Option<?> option, String typed) {
        return option + " " + typed + " matches no column of the selected tables."
                + suggestion(ColumnPattern.of(typed).column());
    }

    private String suggestion(String column) {
        return Spelling.suggestion(
                column,
                seen.stream()
                        .flatMap(table -> table.columnNames().stream())
                        .distinct()
                        .toList());
    }
}
