package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.core.error.LandfallException;
import dev.landfall.core.ledger.TableModel;
import dev.landfall.core.name.OdsNames;
import dev.landfall.core.schema.Column;
import dev.landfall.core.schema.TablePath;
import dev.landfall.core.schema.TableSchema;
import dev.landfall.engine.options.SyncOptions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes a target's model from its source's. */
final class ModelMapping {
    private ModelMapping() {}

    static TableModel map(TableSchema source, TablePath target, @Nullable TableModel recorded) {
        if (source.columns().isEmpty()) {
            throw LandfallException.usage(
                    source.path() + " has no columns. Leave it out with " + SyncOptions.EXCLUDE_TABLE + ".");
        }
        Map<String, String> wanted = new LinkedHashMap<>();
        source.columnNames().forEach(name -> wanted.put(name, name.toLowerCase(Locale.ROOT)));
        Map<String, String> known = carriedOver(recorded == null ? Map.of() : recorded.columnNames(), wanted.keySet());
        Map<String, String> names = OdsNames.assign(wanted, known, OdsNames.RESERVED_COLUMNS);
        known.putAll(names);

        UnaryOperator<String> rename = name -> requireNonNull(names.get(name));
        List<Column> columns = source.columns().stream()
                .map(column -> column.withName(rename.apply(column.name()))
                        .withNullable(!source.key().contains(column.name())))
                .toList();
        return new TableModel(
                new TableSchema(
                        target, columns, source.key().stream().map(rename).toList(), source.comment()),
                known);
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
}
