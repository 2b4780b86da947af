package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.OdsNames;
import dev.landfall.connector.option.ColumnPattern;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.LetterCase;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.NameRule;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TableModel;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.TypeNames;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.engine.target.ManagedTarget;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a target's model from its source's: which columns it has, what they are called, and their types. */
final class ModelMapping {
    private final Options options;
    private final TableSchema source;

    ModelMapping(Options options, TableSchema source) {
        this.options = options;
        this.source = source;
    }

    /**
     * Maps the model.
     *
     * @param recorded the names given before under the same rules
     * @param usersTable the table, if it is one that a user made; its columns are matched in any letter case
     */
    TableModel map(
            ManagedTarget target, TablePath path, Map<String, String> recorded, @Nullable TableSchema usersTable) {
        boolean anyNames = target.capabilities().has(TargetCapabilities.Feature.NAMES_TABLES);
        LetterCase letterCase = anyNames
                ? options.get(MappingOptions.CASE).orElse(LetterCase.KEEP)
                : MappingOptions.letterCase(options);
        List<String> key = key(target);
        List<Column> kept = keptColumns(key);
        Map<String, String> wanted = new LinkedHashMap<>();
        TargetColumns placed = TargetColumns.of(options, target, source.path(), kept, usersTable);
        kept.forEach(column ->
                wanted.put(column.name(), placed.names().getOrDefault(column.name(), wish(column.name(), letterCase))));
        Map<String, String> known =
                usersTable == null ? carriedOver(recorded, wanted.keySet()) : matched(wanted, usersTable);
        kept.stream()
                .filter(column -> ControlColumns.isOrigin(column) && !known.containsValue(column.name()))
                .forEach(column -> known.putIfAbsent(column.name(), column.name()));
        Map<String, String> names =
                anyNames ? asWanted(wanted, known) : OdsNames.assign(wanted, known, OdsNames.RESERVED_COLUMNS);
        known.putAll(names);

        UnaryOperator<String> rename = name -> requireNonNull(names.get(name));
        List<Column> columns = Stream.concat(
                        kept.stream()
                                .map(column -> retyped(target, column)
                                        .withName(rename.apply(column.name()))
                                        .withNullable(!key.contains(column.name()))),
                        placed.padding().stream())
                .toList();
        TableSchema schema =
                new TableSchema(path, columns, key.stream().map(rename).toList(), source.comment());
        return new TableModel(schema, known, usersTable != null);
    }

    /** A target that never matches rows by their key lets a column of the key be left out. The table then has no key. */
    private List<String> key(ManagedTarget target) {
        boolean needed = target.capabilities().writeModes().contains(TargetCapabilities.WriteMode.UPSERT)
                || options.has(CursorOptions.CURSOR);
        return needed || Collections.disjoint(excluded(), source.key()) ? source.key() : List.of();
    }

    /** Gives each column the name that it had before, or else the one that it wants. */
    private Map<String, String> asWanted(Map<String, String> wanted, Map<String, String> known) {
        Map<String, String> names = new LinkedHashMap<>();
        Set<String> taken = new HashSet<>();
        wanted.forEach((original, wish) -> {
            String name = known.getOrDefault(original, wish);
            if (!taken.add(name)) {
                throw LandfallException.usage("Two columns of %s would both be called %s. Rename one with %s."
                        .formatted(source.path(), name, MappingOptions.MAP_COLUMN));
            }
            names.put(original, name);
        });
        return names;
    }

    private Set<String> excluded() {
        Set<String> excluded = new HashSet<>(changeTablesOwn());
        for (String typed : options.all(MappingOptions.EXCLUDE_COLUMN)) {
            ColumnPattern pattern = ColumnPattern.of(typed);
            source.columnNames().stream()
                    .filter(name -> pattern.matches(source.path(), name))
                    .forEach(excluded::add);
        }
        return excluded;
    }

    List<Column> keptColumns(List<String> key) {
        Set<String> excluded = excluded();
        for (String column : key) {
            if (excluded.contains(column)) {
                throw LandfallException.usage(
                        "%s is in the key of %s, so it cannot be left out. Choose another with %s."
                                .formatted(column, source.path(), SyncOptions.KEY));
            }
        }
        List<Column> kept = source.columns().stream()
                .filter(column -> !excluded.contains(column.name()))
                .toList();
        if (kept.isEmpty()) {
            throw LandfallException.usage(
                    source.path() + " has no columns to load. Leave it out with " + SyncOptions.EXCLUDE_TABLE + ".");
        }
        return kept;
    }

    /** A change's operation and serial number are no part of the row that it changes; its time may well be. */
    private List<String> changeTablesOwn() {
        List<String> own = new ArrayList<>();
        options.get(CursorOptions.OPERATION_COLUMN).ifPresent(typed -> {
            own.add(source.resolve(typed, CursorOptions.OPERATION_COLUMN.toString())
                    .name());
            options.get(CursorOptions.CURSOR)
                    .map(name -> source.resolve(name, Jobs.CURSOR))
                    .filter(cursor -> cursor.type().kind().family() != TypeKind.Family.DATE
                            && !source.key().contains(cursor.name())
                            && !typed.equals(ControlColumns.DELETE.name()))
                    .ifPresent(cursor -> own.add(cursor.name()));
        });
        return own;
    }

    String wish(String column, LetterCase letterCase) {
        List<NameRule> rules = options.all(MappingOptions.MAP_COLUMN).stream()
                .filter(rule -> ColumnPattern.of(rule.from()).isFor(source.path()))
                .map(rule -> new NameRule(ColumnPattern.of(rule.from()).column(), rule.to()))
                .toList();
        String name = letterCase.apply(NameRule.rename(rules, column));
        if (name.isEmpty()) {
            throw LandfallException.usage("%s leaves %s.%s with no name. To leave it out, use %s."
                    .formatted(MappingOptions.MAP_COLUMN, source.path(), column, MappingOptions.EXCLUDE_COLUMN));
        }
        return name;
    }

    /** A rule for the column goes before one for its type. */
    private Column retyped(ManagedTarget target, Column column) {
        List<NameRule> rules = options.all(MappingOptions.TYPE_MAP);
        NameRule rule = Stream.concat(
                        rules.stream()
                                .filter(each -> ColumnPattern.of(each.from()).matches(source.path(), column.name())),
                        rules.stream().filter(each -> each.namesTypeOf(column)))
                .findFirst()
                .orElse(null);
        try {
            return rule == null ? column : withType(target, column, rule.to());
        } catch (LandfallException e) {
            throw new LandfallException(
                    e.kind(), MappingOptions.TYPE_MAP + " for " + column.name() + ": " + e.getMessage(), e);
        }
    }

    /** A SQL database has type names of its own, and any other target takes Landfall's. */
    private static Column withType(ManagedTarget target, Column column, String spelling) {
        if (target.capabilities().has(TargetCapabilities.Feature.SQL)) {
            return target.withType(column, spelling);
        }
        try {
            return column.withType(TypeNames.parse(spelling));
        } catch (IllegalArgumentException e) {
            throw LandfallException.usage("\"%s\" is no type: %s.".formatted(spelling, e.getMessage()));
        }
    }

    /** The names given so far. A column whose name has only changed its letter case is still that column. */
    private static Map<String, String> carriedOver(Map<String, String> recorded, Set<String> present) {
        Map<String, String> newcomers = new HashMap<>();
        present.stream()
                .filter(name -> !recorded.containsKey(name))
                .forEach(name -> newcomers.putIfAbsent(name.toLowerCase(Locale.ROOT), name));
        Map<String, String> known = new LinkedHashMap<>();
        recorded.forEach((original, given) -> {
            String respelt = present.contains(original) ? null : newcomers.remove(original.toLowerCase(Locale.ROOT));
            known.put(requireNonNullElse(respelt, original), given);
        });
        return known;
    }

    private static Map<String, String> matched(Map<String, String> wanted, TableSchema table) {
        List<String> free = new ArrayList<>(table.columnNames());
        Map<String, String> known = new LinkedHashMap<>();
        wanted.forEach((original, wish) -> {
            if (original.equalsIgnoreCase(wish) && free.remove(original)) {
                known.put(original, original);
            }
        });
        wanted.forEach((original, wish) -> {
            String match = free.contains(wish)
                    ? wish
                    : free.stream().filter(wish::equalsIgnoreCase).findFirst().orElse(null);
            if (match != null && known.putIfAbsent(original, match) == null) {
                free.remove(match);
            }
        });
        return known;
    }
}
