package dev.landfall.formats.connect;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads an array, a struct or a map that {@link NestedWriters} wrote, as a value of its nested type. Those of other
 * producers land as JSON.
 *
 * @param members a reader for each of the type's members
 */
record NestedReader(DataType type, List<ValueReader> members) implements ValueReader {

    static NestedReader of(TypeKind kind, ConnectSchema schema) {
        List<Field> fields = switch (kind) {
            case ARRAY -> List.of(Field.of("element", schema.part("items"), false));
            case MAP ->
                List.of(Field.of("key", schema.part("keys"), false), Field.of("value", schema.part("values"), false));
            default ->
                schema.fields().entrySet().stream()
                        .map(field -> Field.of(field.getKey(), field.getValue(), false))
                        .toList();
        };
        List<DataType.Member> types = fields.stream()
                .map(field -> new DataType.Member(field.name(), field.column().type()))
                .toList();
        try {
            return new NestedReader(
                    new DataType(kind, DataType.UNBOUNDED, 0, "", types),
                    fields.stream().map(Field::reader).toList());
        } catch (IllegalArgumentException e) {
            throw new Malformed("its schema is not sound: " + e.getMessage());
        }
    }

    @Override
    public String text(Json value) {
        return textForm(value).spelt();
    }

    private Json textForm(Json value) {
        if (type.kind() == TypeKind.ARRAY) {
            return new Json.Items(
                    value.asItems().stream().map(item -> member(0, item)).toList());
        }
        Map<String, Json> object = new LinkedHashMap<>();
        if (type.kind() == TypeKind.STRUCT) {
            // A field that the schema lacks is left for the type to refuse.
            value.asMembers()
                    .forEach((name, field) ->
                            object.put(name, type.indexOf(name) < 0 ? field : member(type.indexOf(name), field)));
        } else if (value instanceof Json.Items pairs) {
            pairs.items().forEach(pair -> addEntry(pair.asItems(), object));
        } else {
            value.asMembers().forEach((key, entry) -> addEntry(List.of(new Json.Text(key), entry), object));
        }
        return new Json.Members(object);
    }

    private void addEntry(List<Json> pair, Map<String, Json> object) {
        if (pair.size() != 2 || pair.get(0).isNull()) {
            throw new Malformed("a map's entry is not a key and a value");
        }
        if (object.put(members.get(0).text(pair.get(0)), member(1, pair.get(1))) != null) {
            throw new Malformed("a map has the same key twice");
        }
    }

    private Json member(int index, Json value) {
        if (value.isNull()) {
            return value;
        }
        ValueReader reader = members.get(index);
        return reader instanceof NestedReader nested ? nested.textForm(value) : new Json.Text(reader.text(value));
    }
}
