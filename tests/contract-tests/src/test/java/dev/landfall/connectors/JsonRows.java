package dev.landfall.connectors;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.contract.memory.SampleTable;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** Writes sample rows as JSON objects. */
final class JsonRows {
    private JsonRows() {}

    /** JSON's numbers are finite decimals, and a field that holds JSON cannot be told from a NULL or a text. */
    static boolean canHold(DataType type, String value) {
        return !isBare(type) || !value.matches("NaN|-?Infinity|-0\\.0|null|\".*");
    }

    static List<String> lines(SampleTable table) {
        return table.rows().stream().map(row -> object(table, row).toString()).toList();
    }

    private static ObjectNode object(SampleTable table, Map<String, String> row) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (Column column : table.schema().columns()) {
            String text = row.get(column.name());
            if (text != null && isBare(column.type())) {
                object.putRawValue(column.name(), new RawValue(text));
            } else {
                object.put(column.name(), text);
            }
        }
        return object;
    }

    private static boolean isBare(DataType type) {
        TypeKind kind = type.kind();
        return kind.isNested()
                || kind == TypeKind.JSON
                || kind == TypeKind.JSONB
                || List.of(TypeKind.Family.BOOL, TypeKind.Family.LONG, TypeKind.Family.DOUBLE)
                        .contains(kind.family());
    }
}
