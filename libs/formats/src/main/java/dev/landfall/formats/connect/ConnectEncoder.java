package dev.landfall.formats.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.connector.schema.TableSchema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of one table in Connect's JSON, one row a message. Kafka's {@code JsonConverter} reads them, and
 * {@link ConnectDecoder} gives back the same name, model and values. Make one for each model; it is thread-safe.
 *
 * <p>If the model ends in {@link ControlColumns#DELETE}, that column is not written, and a row that has it set becomes a
 * key with a null value.
 */
public final class ConnectEncoder {
    /** What became of a row. */
    public sealed interface Result {}

    /** A Kafka record's bytes. */
    public static final class Encoded implements Result {
        private final byte @Nullable [] key;
        private final byte @Nullable [] value;

        private Encoded(byte @Nullable [] key, byte @Nullable [] value) {
            this.key = key;
            this.value = value;
        }

        /** Null if the table has no key. */
        public byte @Nullable [] key() {
            return key;
        }

        /** Null for a delete. */
        public byte @Nullable [] value() {
            return value;
        }
    }

    /**
     * The row has a value that the format cannot hold: a decimal that is NaN or infinite, a local timestamp past the
     * year 294246, or text that is not UTF-8. The caller keeps the reject; nothing is sent.
     */
    public record Refused(Reject reject) implements Result {}

    private final SourceName name;
    private final List<Column> columns;
    private final List<String> key;
    private final boolean changes;
    private final List<ValueWriter> writers;
    private final String keyOpening;
    private final String valueOpening;

    /** @param source the source's prefix in the ODS */
    public ConnectEncoder(String source, TableSchema schema) {
        List<Column> all = schema.columns();
        name = new SourceName(source, schema.path());
        key = schema.key();
        changes = all.get(all.size() - 1).name().equals(ControlColumns.DELETE.name());
        if (changes && key.isEmpty()) {
            throw new IllegalArgumentException("The changes of " + name + " have no key to delete by");
        }
        columns = changes ? all.subList(0, all.size() - 1) : all;
        writers = columns.stream().map(column -> ValueWriter.of(column.type())).toList();
        keyOpening = opening(
                "Key",
                key.stream()
                        .map(column -> field(schema.column(column).orElseThrow(), false))
                        .toList(),
                null);
        valueOpening = opening(
                "Value", columns.stream().map(column -> field(column, true)).toList(), schema.comment());
    }

    /** Writes one of the good rows of a batch that has this encoder's model. */
    public Result encode(RowBatch batch, int row) {
        RowCursor fields = batch.cursor().moveTo(row);
        Map<String, Json> values = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            String column = columns.get(i).name();
            try {
                values.put(column, writers.get(i).write(fields, i));
            } catch (Malformed e) {
                return new Refused(
                        batch.reject(row, column, "Connect's JSON cannot hold the value, which " + e.reason() + "."));
            }
        }
        boolean delete = changes && batch.isDelete(row);
        Map<String, Json> keyValues = new LinkedHashMap<>();
        key.forEach(column -> keyValues.put(column, requireNonNull(values.get(column))));
        return new Encoded(
                key.isEmpty() ? null : message(keyOpening, keyValues), delete ? null : message(valueOpening, values));
    }

    private static byte[] message(String opening, Map<String, Json> payload) {
        return (opening + new Json.Members(payload).spelt() + "}").getBytes(UTF_8);
    }

    private String opening(String role, List<Json> fields, @Nullable String comment) {
        Map<String, Json> struct = new HashMap<>();
        struct.put("type", new Json.Text("struct"));
        struct.put("name", new Json.Text(name + "." + role));
        struct.put("optional", Json.Literal.FALSE);
        struct.put("fields", new Json.Items(fields));
        struct.put(
                "parameters",
                ValueWriter.strings(Map.of(
                        Names.SOURCE,
                        name.source(),
                        Names.SCHEMA,
                        name.table().schema(),
                        Names.TABLE,
                        name.table().name())));
        if (comment != null) {
            struct.put("doc", new Json.Text(comment));
        }
        return "{\"schema\":" + ValueWriter.sorted(struct).spelt() + ",\"payload\":";
    }

    /** @param described false for a key, whose bytes choose its partition and so must not change with a comment or a size */
    private Json field(Column column, boolean described) {
        Map<String, String> parameters = new HashMap<>();
        if (described) {
            parameters.put(Names.DECLARED, column.declaredType());
            if (!column.nullable()) {
                parameters.put(Names.NULLABLE, "false");
            }
            Optional.ofNullable(column.defaultValue()).ifPresent(text -> parameters.put(Names.DEFAULT, text));
        }
        // A NOT NULL column can still yield NULL, for a zero date, and Connect refuses a required field that is null.
        boolean optional = column.nullable() || !key.contains(column.name());
        Map<String, Json> field =
                ValueWriter.of(column.type()).schemaOf(column.type(), optional, described, parameters);
        field.put("field", new Json.Text(column.name()));
        if (described && column.comment() != null) {
            field.put("doc", new Json.Text(column.comment()));
        }
        return ValueWriter.sorted(field);
    }
}
