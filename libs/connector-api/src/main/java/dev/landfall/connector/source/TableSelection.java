package dev.landfall.connector.source;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Glob;
import dev.landfall.connector.name.Spelling;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Picks the tables that {@code --table} and {@code --exclude-table} name, from those that a source lists. */
public final class TableSelection {
    private final String database;
    private final List<SourceTable> listed;

    /** Returns the tables of a source that the options select. Fails if a name matches no table. */
    public static List<SourceTable> of(Options options, Source source) {
        return of(options, source, missing -> {
            throw missing;
        });
    }

    /** Returns the selected tables, and passes the error for each {@code --table} that matches none to a handler. */
    public static List<SourceTable> of(Options options, Source source, Consumer<LandfallException> missing) {
        List<SourceTable> listed = source.tables();
        if (listed.isEmpty() && SourceConnector.of(options).capabilities().has(Feature.OWN_POSITION)) {
            // The source is being watched, and no table has come yet.
            return listed;
        }
        return new TableSelection(source.name(), listed)
                .select(options.all(SyncOptions.TABLE), options.all(SyncOptions.EXCLUDE_TABLE), missing);
    }

    /** Whether the options would select a table of this path, if the source had one. */
    public static boolean covers(Options options, Source source, TablePath table) {
        String qualified = (table.schema().isEmpty() ? source.name() : table.schema()) + "." + table.name();
        Predicate<Option<String>> names = option -> options.all(option).stream()
                .map(Glob::of)
                .anyMatch(name -> name.matches(table.name()) || name.matches(qualified));
        return (!options.has(SyncOptions.TABLE) || names.test(SyncOptions.TABLE))
                && !names.test(SyncOptions.EXCLUDE_TABLE);
    }

    public TableSelection(String database, List<SourceTable> listed) {
        this.database = database;
        this.listed = listed;
    }

    public List<SourceTable> select(List<String> included, List<String> excluded) {
        return select(included, excluded, missing -> {
            throw missing;
        });
    }

    /** The error for a name that cannot be included is passed to the handler, which may throw it. */
    List<SourceTable> select(List<String> included, List<String> excluded, Consumer<LandfallException> missing) {
        Set<SourceTable> chosen = new TreeSet<>(Comparator.comparing(SourceTable::path));
        if (included.isEmpty()) {
            listed.stream().filter(TableSelection::isPlain).forEach(chosen::add);
        }
        for (String name : included) {
            try {
                chosen.addAll(include(name));
            } catch (LandfallException e) {
                missing.accept(e);
            }
        }
        Set<TablePath> apart = chosen.stream().map(SourceTable::path).collect(toCollection(HashSet::new));
        for (String name : excluded) {
            for (SourceTable table : exclude(name)) {
                chosen.remove(table);
                apart.add(table.path());
            }
        }
        if (chosen.isEmpty()) {
            throw LandfallException.usage(
                    excluded.isEmpty()
                            ? "The source has no tables that this user can see."
                            : SyncOptions.EXCLUDE_TABLE + " leaves no table to read.");
        }
        // A row of an inheriting table lands once: with that table if it is selected, or else with its ancestor.
        List<SourceTable> tables =
                chosen.stream().map(table -> table.without(apart::contains)).toList();
        return included.isEmpty() ? withOneAncestorEach(tables) : tables;
    }

    /** A descendant of several tables goes to the one with the fewest descendants, so never past a nearer ancestor. */
    private static List<SourceTable> withOneAncestorEach(List<SourceTable> tables) {
        Set<TablePath> taken = new HashSet<>();
        List<SourceTable> settled = new ArrayList<>(tables);
        settled.sort(Comparator.comparingInt(table -> table.descendants().size()));
        for (int i = 0; i < settled.size(); i++) {
            settled.set(i, settled.get(i).without(taken::contains));
            taken.addAll(settled.get(i).descendants());
        }
        return settled.stream().sorted(Comparator.comparing(SourceTable::path)).toList();
    }

    private List<SourceTable> include(String name) {
        List<SourceTable> found = matching(name::equals);
        if (found.isEmpty() && Glob.hasWildcard(name)) {
            found = matching(Glob.of(name)::matches).stream()
                    .filter(TableSelection::isPlain)
                    .toList();
        } else {
            found = single(name, found.isEmpty() ? matching(name::equalsIgnoreCase) : found);
        }
        if (found.isEmpty()) {
            throw missing(SyncOptions.TABLE, name);
        }
        return found;
    }

    private static List<SourceTable> single(String name, List<SourceTable> found) {
        if (found.size() <= 1) {
            return found;
        }
        List<SourceTable> near =
                found.stream().filter(table -> table.path().inDefaultSchema()).toList();
        if (near.size() != 1) {
            throw LandfallException.usage("%s %s could be any of %s. Name one in full."
                    .formatted(
                            SyncOptions.TABLE,
                            name,
                            found.stream().map(table -> table.path().toString()).collect(joining(", "))));
        }
        return near;
    }

    /** A misspelt name would let through the very table that was to stay out, so only a pattern may match nothing. */
    private List<SourceTable> exclude(String name) {
        List<SourceTable> exact = matching(name::equals);
        List<SourceTable> found = exact.isEmpty() ? matching(Glob.of(name)::matches) : exact;
        if (!Glob.hasWildcard(name)) {
            if (found.isEmpty()) {
                throw missing(SyncOptions.EXCLUDE_TABLE, name);
            }
            if (found.stream().allMatch(table -> table.kind() == SourceTable.Kind.PARTITION)) {
                throw LandfallException.usage(
                        "%s is a partition, and is read with its table. Leave its rows out with %s."
                                .formatted(name, SyncOptions.WHERE));
            }
        }
        return found;
    }

    private List<SourceTable> matching(Predicate<String> test) {
        return listed.stream()
                .filter(table -> {
                    TablePath path = table.path();
                    String qualifier = path.schema().isEmpty() ? database : path.schema();
                    return test.test(path.name()) || test.test(qualifier + "." + path.name());
                })
                .toList();
    }

    private LandfallException missing(Option<String> option, String name) {
        List<String> names = listed.stream()
                .map(SourceTable::path)
                .map(path -> name.contains(".") ? path.toString() : path.name())
                .toList();
        return LandfallException.usage("%s %s matches no table that this user can see in %s.%s"
                .formatted(option, name, database, Spelling.suggestion(name, names)));
    }

    private static boolean isPlain(SourceTable table) {
        return table.kind() == SourceTable.Kind.TABLE;
    }
}
