package dev.landfall.verify;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceTable;
import dev.landfall.connector.source.TableSelection;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.source.Sources;
import dev.landfall.ledger.Job;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.TableRecord;
import dev.landfall.ledger.TableStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a verification covers.
 *
 * @param tables the tables that this source has loaded
 * @param others the verdicts on the tables that exist on one side only
 */
record Scope(List<Table> tables, List<TableVerdict> others) {
    static final String GONE = "The source no longer has this table, or hides it from this login.";

    /** @param listed the source's table, unless a query or a merge makes it */
    record Table(TablePath target, Job owner, @Nullable SourceTable listed) {
        /** A table that inherits from this one, and has been loaded by itself, is taken to be no part of it. */
        Table without(Set<TablePath> loaded) {
            return listed == null ? this : new Table(target, owner, listed.without(loaded::contains));
        }
    }

    static Scope of(Options options, Source source, Ledger ledger) {
        if (!Sources.can(options, Feature.REREAD)) {
            throw LandfallException.usage(
                    "Only a database's tables can be verified. 'landfall status' has the counts of other sources.");
        }
        Map<TablePath, SourceTable> listed = new TreeMap<>();
        source.tables().forEach(table -> listed.put(table.path(), table));
        Map<TablePath, List<Table>> loaded = loaded(options, source.identity(), listed, ledger);

        // A view that has been loaded, and a table that is gone, are selected like any table.
        Map<TablePath, SourceTable> candidates = new TreeMap<>(listed);
        loaded.keySet().forEach(path -> candidates.put(path, new SourceTable(path, SourceTable.Kind.TABLE)));
        List<SourceTable> selected = new TableSelection(source.name(), List.copyOf(candidates.values()))
                .select(options.all(SyncOptions.TABLE), options.all(SyncOptions.EXCLUDE_TABLE));
        if (selected.stream().noneMatch(table -> loaded.containsKey(table.path()))) {
            throw LandfallException.usage(
                    "The target's ledger has no such table that was last synced from this source. See what it has with 'landfall status'.");
        }

        boolean named = options.has(SyncOptions.TABLE);
        List<Options> merges = loaded.values().stream()
                .flatMap(List::stream)
                .map(table -> Jobs.settings(table.owner()))
                .filter(Sources::isDerived)
                .toList();
        List<Table> tables = new ArrayList<>();
        List<TableVerdict> others = new ArrayList<>();
        for (TablePath path : selected.stream().map(SourceTable::path).toList()) {
            for (Table table : loaded.getOrDefault(path, List.of())) {
                if (table.listed() != null || Sources.isDerived(Jobs.settings(table.owner()))) {
                    tables.add(table.without(loaded.keySet()));
                } else {
                    others.add(oneSided(named, path, table.target(), GONE));
                }
            }
            if (!loaded.containsKey(path)
                    && !options.has(SyncOptions.TARGET_TABLE)
                    && merges.stream().noneMatch(settings -> Sources.merges(settings, source.name(), path))) {
                others.add(oneSided(named, path, null, "Never synced, or another source has loaded its table since."));
            }
        }
        return new Scope(tables, others);
    }

    /** Many jobs load only some of a source's tables, so one side alone is wrong only for a table that was asked for. */
    private static TableVerdict oneSided(boolean named, TablePath source, @Nullable TablePath target, String what) {
        return named ? TableVerdict.wrong(source, target, what) : TableVerdict.skipped(source, target, what);
    }

    /** The targets of each of the source's tables. */
    private static Map<TablePath, List<Table>> loaded(
            Options options, String server, Map<TablePath, SourceTable> listed, Ledger ledger) {
        Optional<TablePath> wanted = options.get(SyncOptions.TARGET_TABLE);
        Map<TablePath, List<Table>> loaded = new TreeMap<>();
        for (TableStatus status : ledger.status()) {
            TablePath target = status.target();
            TableRecord.Published published =
                    wanted.map(path -> names(path, target)).orElse(true)
                            ? ledger.table(target).published()
                            : null;
            if (published != null && Jobs.readsFrom(published.owner(), server)) {
                SourceName name = published.owner().source();
                if (options.get(SyncOptions.NAME).map(name.source()::equals).orElse(true)) {
                    loaded.computeIfAbsent(name.table(), table -> new ArrayList<>())
                            .add(new Table(
                                    target,
                                    published.owner(),
                                    Sources.isDerived(Jobs.settings(published.owner()))
                                            ? null
                                            : listed.get(name.table())));
                }
            }
        }
        return loaded;
    }

    /** A sync's placeholders stand for any text. */
    private static boolean names(TablePath typed, TablePath target) {
        return (typed.schema().isEmpty() || names(typed.schema(), target.schema()))
                && names(typed.name(), target.name());
    }

    private static boolean names(String typed, String name) {
        return Stream.of(typed.split("\\{\\w+}", -1))
                .map(Pattern::quote)
                .collect(joining(".*"))
                .transform(name::matches);
    }
}
