package dev.landfall.engine.verify;

import static java.util.stream.Collectors.joining;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.Ledger;
import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.ledger.TableRecord;
import dev.landfall.core.ledger.TableStatus;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceTable;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;
import dev.landfall.engine.plan.Jobs;
import dev.landfall.engine.plan.TableSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a check is about.
 *
 * @param tables those that this source has loaded
 * @param others the verdicts on those that have one side only
 */
record Scope(List<Table> tables, List<TableVerdict> others) {
    record Table(SourceTable source, TablePath target) {}

    static Scope of(Options options, Source source, Ledger ledger) {
        Map<TablePath, List<TablePath>> loaded = loaded(options, source.identity(), ledger);
        Map<TablePath, SourceTable> listed = new TreeMap<>();
        source.tables().forEach(table -> listed.put(table.path(), table));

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
        List<Table> tables = new ArrayList<>();
        List<TableVerdict> others = new ArrayList<>();
        for (TablePath path : selected.stream().map(SourceTable::path).toList()) {
            SourceTable table = listed.get(path);
            for (TablePath target : loaded.getOrDefault(path, List.of())) {
                if (table == null) {
                    others.add(oneSided(
                            named, path, target, "The source no longer has this table, or hides it from this login."));
                } else {
                    tables.add(new Table(table, target));
                }
            }
            if (!loaded.containsKey(path) && !options.has(SyncOptions.TARGET_TABLE)) {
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
    private static Map<TablePath, List<TablePath>> loaded(Options options, String server, Ledger ledger) {
        Optional<TablePath> wanted = options.get(SyncOptions.TARGET_TABLE);
        Map<TablePath, List<TablePath>> loaded = new TreeMap<>();
        for (TableStatus status : ledger.status()) {
            TablePath target = status.target();
            TableRecord.Published published =
                    wanted.map(path -> names(path, target)).orElse(true)
                            ? ledger.table(target).published()
                            : null;
            if (published != null && Jobs.server(published.owner()).equals(server)) {
                SourceName name = published.owner().source();
                if (options.get(SyncOptions.NAME).map(name.source()::equals).orElse(true)) {
                    loaded.computeIfAbsent(name.table(), table -> new ArrayList<>())
                            .add(target);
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
