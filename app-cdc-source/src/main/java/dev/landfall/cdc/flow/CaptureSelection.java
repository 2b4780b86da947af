package dev.landfall.cdc.flow;

import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.TableSelection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables that the options select, among those that the source has now. */
record CaptureSelection(Set<TablePath> listed, Set<TablePath> chosen) {
    /** The tables that gh-ost and pt-online-schema-change make beside the one that they alter. */
    private static final Pattern SHADOW = Pattern.compile("_+(.+)_(?:gho|ghc|del|new|old)");

    /**
     * A placeholder table. {@link TableSelection} fails on an empty selection, and this keeps the selection from being
     * empty.
     */
    private static final SourceTable NONE = new SourceTable(new TablePath("", "\0"), SourceTable.Kind.TABLE);

    /** Tables come and go, so a name that matches none is no error here. */
    static CaptureSelection of(Options options, Source source) {
        return of(options, source.name(), source.tables(), Set.of());
    }

    /** Whether a table is still chosen once it has been renamed. */
    static boolean follows(Options options, String database, TablePath from, TablePath to) {
        return of(options, database, List.of(new SourceTable(to, SourceTable.Kind.TABLE)), Set.of(from))
                .chosen()
                .contains(to);
    }

    /** Whether {@code --exclude-table} names a table. */
    static boolean excludes(Options options, String database, TablePath table) {
        TableSelection selection =
                new TableSelection(database, List.of(new SourceTable(table, SourceTable.Kind.TABLE), NONE));
        return options.all(SyncOptions.EXCLUDE_TABLE).stream()
                .map(name -> select(selection, List.of(), List.of(name)))
                .anyMatch(Set.of(NONE.path())::equals);
    }

    /**
     * @param vacated names that can have shadow tables, although no table has these names for the moment
     */
    private static CaptureSelection of(
            Options options, String database, List<SourceTable> tables, Set<TablePath> vacated) {
        Set<TablePath> listed = tables.stream().map(SourceTable::path).collect(Collectors.toSet());
        TableSelection selection = new TableSelection(
                database, Stream.concat(tables.stream(), Stream.of(NONE)).toList());
        Set<TablePath> chosen =
                new HashSet<>(options.has(SyncOptions.TABLE) ? Set.of() : select(selection, List.of(), List.of()));
        options.all(SyncOptions.TABLE).forEach(name -> chosen.addAll(select(selection, List.of(name), List.of())));
        Set<TablePath> plain = select(selection, List.of(), List.of());
        for (String name : options.all(SyncOptions.EXCLUDE_TABLE)) {
            Set<TablePath> others = select(selection, List.of(), List.of(name));
            chosen.removeIf(path -> !others.isEmpty() && plain.contains(path) && !others.contains(path));
        }
        chosen.removeIf(path -> {
            Matcher shadow = SHADOW.matcher(path.name());
            return shadow.matches()
                    && Stream.of(listed, vacated)
                            .anyMatch(names -> names.contains(new TablePath(path.schema(), shadow.group(1))))
                    && !options.all(SyncOptions.TABLE).contains(path.name());
        });
        return new CaptureSelection(listed, chosen);
    }

    /** Leaves out the tables that Landfall has loaded into the source itself, which would otherwise be loaded again. */
    CaptureSelection withoutOwnTables(Collector collector, Source source) {
        return new CaptureSelection(
                listed,
                collector.withoutOwnTables(source, chosenTables()).stream()
                        .map(SourceTable::path)
                        .collect(Collectors.toSet()));
    }

    List<SourceTable> chosenTables() {
        return chosen.stream()
                .map(path -> new SourceTable(path, SourceTable.Kind.TABLE))
                .toList();
    }

    /** Returns the tables that the names select. Each name must match at least one table. */
    Set<TablePath> named(String database, List<String> names) {
        return names.isEmpty()
                ? Set.of()
                : new TableSelection(database, chosenTables())
                        .select(names, List.of()).stream()
                                .map(SourceTable::path)
                                .collect(Collectors.toSet());
    }

    private static Set<TablePath> select(TableSelection selection, List<String> included, List<String> excluded) {
        try {
            return selection.select(included, excluded).stream()
                    .map(SourceTable::path)
                    .collect(Collectors.toSet());
        } catch (LandfallException matchesNone) {
            return Set.of();
        }
    }
}
