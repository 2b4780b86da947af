package dev.landfall.connector.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.packed.Fields;
import dev.landfall.connector.packed.ValueText;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * A row that cannot land, kept whole.
 *
 * @param position the row's number within its read, from 1
 * @param key the row's key as {@code name=value} pairs; empty if its table has none
 * @param column the column at fault, where one is
 * @param row a JSON object with each column's text form or null; text that is not UTF-8 is {@code {"hex": "…"}}
 * @param converted whether the values are in the target's types, rather than the source's
 */
public record Reject(long position, String key, @Nullable String column, String reason, String row, boolean converted) {
    /** In the row of a record that could not be taken apart, this holds all of it. */
    public static final String RECORD = "_record";

    /** In a row that did not get through its transforms, this names what they have not made. */
    public static final String UNTRANSFORMED = "_untransformed";

    private static final JsonFactory JSON = new JsonFactory();
    private static final int KEY_VALUE_CHARACTERS = 100;

    public Reject(long position, String key, @Nullable String column, String reason, String row) {
        this(position, key, column, reason, row, false);
    }

    /** This reject, as one that the target refused after its values had been converted. */
    public Reject byTarget() {
        return new Reject(position, key, column, reason, row, true);
    }

    /** Roughly the memory that this reject takes, in bytes. */
    public int size() {
        return row.length() + reason.length() + key.length() + 128;
    }

    /** Describes the packed row, with the raw text of the given fields in place of their packed values. */
    static Reject of(
            TableSchema schema,
            Fields fields,
            Map<Integer, byte[]> raw,
            long position,
            @Nullable String column,
            String reason) {
        StringWriter row = new StringWriter();
        StringJoiner key = new StringJoiner(", ");
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), row)) {
            json.writeStartObject();
            for (int i = 0; i < schema.columns().size(); i++) {
                Column current = schema.columns().get(i);
                byte[] text = fields.next() ? utf8(fields, current) : raw.get(i);
                json.writeName(current.name());
                write(json, text);
                if (schema.key().contains(current.name())) {
                    key.add(keyPart(current, text));
                }
            }
            json.writeEndObject();
        }
        return new Reject(position, key.toString(), column, reason, row.toString());
    }

    static String key(TableSchema schema, Fields fields) {
        StringJoiner key = new StringJoiner(", ");
        for (Column column : schema.columns()) {
            boolean present = fields.next();
            if (schema.key().contains(column.name())) {
                key.add(keyPart(column, present ? utf8(fields, column) : null));
            }
        }
        return key.toString();
    }

    private static String keyPart(Column column, byte @Nullable [] text) {
        return column.name() + "=" + (text == null ? "NULL" : abridged(new String(text, UTF_8)));
    }

    /** Describes a record that could not be taken apart, beside whatever is known of its row. */
    public static Reject ofRecord(long position, String reason, byte[] record, Map<String, @Nullable String> known) {
        StringWriter row = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), row)) {
            json.writeStartObject();
            json.writeName(RECORD);
            write(json, record);
            known.forEach(json::writeStringProperty);
            json.writeEndObject();
        }
        return new Reject(position, "", null, reason, row.toString());
    }

    private static String abridged(String value) {
        return value.codePointCount(0, value.length()) <= KEY_VALUE_CHARACTERS
                ? value
                : value.substring(0, value.offsetByCodePoints(0, KEY_VALUE_CHARACTERS)) + "...";
    }

    private static byte[] utf8(Fields fields, Column column) {
        return ValueText.utf8(column.type(), fields.data(), fields.offset(), fields.length());
    }

    private static void write(JsonGenerator json, byte @Nullable [] text) {
        if (text == null) {
            json.writeNull();
            return;
        }
        try {
            json.writeString(UTF_8.newDecoder().decode(ByteBuffer.wrap(text)).toString());
        } catch (CharacterCodingException e) {
            json.writeStartObject();
            json.writeStringProperty("hex", HexFormat.of().formatHex(text));
            json.writeEndObject();
        }
    }
}
