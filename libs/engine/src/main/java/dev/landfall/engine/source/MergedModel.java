package dev.landfall.engine.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.connector.schema.Widening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out the schema of a merged table. It has every column that any part has, in a type that holds the values of all
 * parts.
 */
final class MergedModel {
    static final String SHARD = "_shard";

    private final TablePath path;
    private final List<Column> columns = new ArrayList<>();
    private final Map<String, String> typedBy = new HashMap<>();

    private MergedModel(TablePath path) {
        this.path = path;
    }

    /** @param uniqueKey whether the user has declared the parts' key to be unique across them all */
    static TableSchema of(TablePath path, List<Part> parts, boolean uniqueKey) {
        MergedModel model = new MergedModel(path);
        parts.forEach(model::add);
        TableSchema union = new TableSchema(path, model.columns, List.of(), null);
        List<String> key = new ArrayList<>(commonKey(union, parts));
        if (!uniqueKey && !key.isEmpty()) {
            key.add(SHARD);
        }
        List<Column> columns = new ArrayList<>();
        for (Column column : union.columns()) {
            boolean everywhere = parts.stream()
                    .allMatch(part -> names(part.read().schema(), union).containsValue(column.name()));
            columns.add(everywhere ? column : column.withNullable(true));
        }
        // A load resumes only under the same model, so this keeps it from resuming with other parts.
        String declared = "text(" + digest(parts) + ")";
        columns.add(new Column(
                SHARD,
                DataType.of(TypeKind.TEXT),
                declared,
                false,
                null,
                "The database and table that this row came from"));
        return new TableSchema(path, columns, key, parts.get(0).read().schema().comment());
    }

    static String digest(List<Part> parts) {
        return Digest.of(parts.stream()
                        .map(part -> part.label() + part.read().schema())
                        .collect(joining("\n")))
                .substring(0, 16);
    }

    /**
     * Maps each column of a part to its name in the merged table. Letter case is ignored, unless it is all that tells
     * two columns apart.
     */
    static Map<String, String> names(TableSchema part, TableSchema merged) {
        Set<String> own = Set.copyOf(part.columnNames());
        Set<String> all = Set.copyOf(merged.columnNames());
        Map<String, String> names = new LinkedHashMap<>();
        for (String name : part.columnNames()) {
            names.put(
                    name,
                    all.contains(name)
                            ? name
                            : merged.columnNames().stream()
                                    .filter(other -> other.equalsIgnoreCase(name)
                                            && !own.contains(other)
                                            && !names.containsValue(other))
                                    .findFirst()
                                    .orElse(name));
        }
        return names;
    }

    private void add(Part part) {
        TableSchema sofar = new TableSchema(path, columns, List.of(), null);
        List<String> present = sofar.columnNames();
        Map<String, String> names = names(part.read().schema(), sofar);
        for (Column column : part.read().schema().columns()) {
            if (column.name().equalsIgnoreCase(SHARD)) {
                throw LandfallException.usage(
                        "The shard %s has a column %s, which a merged table needs for itself. Rename it in a --query."
                                .formatted(part.label(), column.name()));
            }
            int at = present.indexOf(names.get(column.name()));
            if (at < 0) {
                columns.add(column);
                typedBy.put(column.name(), part.label());
            } else {
                columns.set(at, widened(columns.get(at), column, part.label()));
            }
        }
    }

    private Column widened(Column current, Column incoming, String shard) {
        DataType type = Widening.common(current.type(), incoming.type())
                .orElseThrow(() -> LandfallException.usage(
                        "%s cannot be merged: its column %s is %s in the shard %s but %s in %s, and no type holds both. Alter one, or sync them apart."
                                .formatted(
                                        path,
                                        current.name(),
                                        incoming.type(),
                                        shard,
                                        current.type(),
                                        typedBy.get(current.name()))));
        if (!type.equals(current.type())) {
            typedBy.put(current.name(), shard);
        }
        return (type.equals(current.type()) ? current : current.withType(type))
                .withNullable(current.nullable() || incoming.nullable());
    }

    private static List<String> commonKey(TableSchema union, List<Part> parts) {
        List<String> first = key(parts.get(0), union);
        for (Part part : parts) {
            List<String> key = key(part, union);
            if (!Set.copyOf(key).equals(Set.copyOf(first))) {
                throw LandfallException.usage(
                        "%s cannot be merged: its key is (%s) in the shard %s but (%s) in %s. Give them one key, or name columns that are unique across all shards with --key."
                                .formatted(
                                        union.path(),
                                        String.join(", ", key),
                                        part.label(),
                                        String.join(", ", first),
                                        parts.get(0).label()));
            }
        }
        return first;
    }

    private static List<String> key(Part part, TableSchema union) {
        Map<String, String> names = names(part.read().schema(), union);
        return part.read().schema().key().stream()
                .map(name -> requireNonNull(names.get(name)))
                .toList();
    }
}
