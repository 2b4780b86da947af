package dev.landfall.formats.connect;

import dev.landfall.connector.row.ValueGetters;
import dev.landfall.connector.schema.DataType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes nested values as Connect's own arrays, structs and maps. {@link NestedReader} reads them back. */
final class NestedWriters {
    private NestedWriters() {}

    static ValueWriter array(DataType type) {
        ValueWriter element = ValueWriter.of(type.element());
        return new ValueWriter(
                Map.of("type", new Json.Text("array"), "items", schema(element, type.element(), true)),
                Map.of(),
                (values, index) -> new Json.Items(all(element, values.getArray(index))));
    }

    static ValueWriter struct(DataType type) {
        List<ValueWriter> writers = new ArrayList<>();
        List<Json> schemas = new ArrayList<>();
        for (DataType.Member field : type.members()) {
            ValueWriter writer = ValueWriter.of(field.type());
            Map<String, Json> schema = writer.schemaOf(field.type(), true, true, Map.of());
            schema.put("field", new Json.Text(field.name()));
            writers.add(writer);
            schemas.add(ValueWriter.sorted(schema));
        }
        return new ValueWriter(
                Map.of("type", new Json.Text("struct"), "fields", new Json.Items(schemas)),
                Map.of(),
                (values, index) -> {
                    ValueGetters fields = values.getStruct(index);
                    Map<String, Json> members = new LinkedHashMap<>();
                    for (int i = 0; i < fields.size(); i++) {
                        members.put(type.members().get(i).name(), writers.get(i).write(fields, i));
                    }
                    return new Json.Members(members);
                });
    }

    /** Connect writes a map as an object if its keys are strings, and otherwise as an array of pairs. */
    static ValueWriter map(DataType type) {
        ValueWriter key = ValueWriter.of(type.key());
        ValueWriter value = ValueWriter.of(type.value());
        boolean asObject = new Json.Text("string").equals(key.schema().get("type"));
        return new ValueWriter(
                Map.of(
                        "type", new Json.Text("map"),
                        "keys", schema(key, type.key(), false),
                        "values", schema(value, type.value(), true)),
                Map.of(),
                (values, index) -> {
                    List<Json> keys = all(key, values.getMapKeys(index));
                    List<Json> entries = all(value, values.getMapValues(index));
                    if (!asObject) {
                        return new Json.Items(IntStream.range(0, keys.size())
                                .<Json>mapToObj(i -> new Json.Items(List.of(keys.get(i), entries.get(i))))
                                .toList());
                    }
                    Map<String, Json> members = new LinkedHashMap<>();
                    for (int i = 0; i < keys.size(); i++) {
                        members.put(keys.get(i).asString(), entries.get(i));
                    }
                    return new Json.Members(members);
                });
    }

    private static List<Json> all(ValueWriter writer, ValueGetters values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> writer.write(values, i))
                .toList();
    }

    private static Json schema(ValueWriter writer, DataType type, boolean optional) {
        return ValueWriter.sorted(writer.schemaOf(type, optional, true, Map.of()));
    }
}
