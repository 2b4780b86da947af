package dev.landfall.contract;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Tells whether a value is still the same after a system has stored it in a type of its own, and so spells it otherwise. */
final class SameValue {
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private SameValue() {}

    static boolean is(DataType type, String sent, String arrived) {
        if (sent.equals(arrived) || readsAs(type, arrived, sent)) {
            return true;
        }
        if (type.kind() == TypeKind.ARRAY && arrived.startsWith("{")) {
            // PostgreSQL's spelling of an array of numbers.
            return sent.equals(arrived.replace('{', '[').replace('}', ']').replace("NULL", "null"));
        }
        try {
            return switch (type.kind()) {
                case BOOLEAN -> arrived.equals(Boolean.parseBoolean(sent) ? "1" : "0");
                case INT16, INT32, INT64, DECIMAL -> new BigDecimal(sent).compareTo(new BigDecimal(arrived)) == 0;
                case FLOAT32 -> Double.compare(Float.parseFloat(sent), Double.parseDouble(arrived)) == 0;
                case INSTANT -> readsAs(type, arrived + "+00", sent);
                case JSON, JSONB, ARRAY, STRUCT, MAP ->
                    JSON.readTree(sent).equals(SameValue::compare, JSON.readTree(arrived));
                default -> false;
            };
        } catch (NumberFormatException | JacksonException notOfThatType) {
            return false;
        }
    }

    /** Whether a text is a spelling of the value that has this text form. */
    static boolean readsAs(DataType type, String text, String form) {
        RowBatchBuilder builder = new RowBatchBuilder(
                new TableSchema(new TablePath("", "value"), List.of(Column.of("value", type)), List.of(), null));
        builder.beginRow();
        builder.putString(text);
        builder.endRow();
        RowBatch batch = builder.build();
        return batch.size() == 1 && form.equals(batch.texts(0).get(0));
    }

    private static int compare(JsonNode one, JsonNode other) {
        return one.isNumber() && other.isNumber()
                ? one.decimalValue().compareTo(other.decimalValue())
                : one.equals(other) ? 0 : 1;
    }
}
