package dev.landfall.connector.packed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes nested values as JSON, and reads them back. A struct or a map is an object, and a map's key is named by its
 * text form. Booleans and finite numbers are JSON's own, with all their digits. Any other scalar is a string that holds
 * its text form.
 */
public enum NestedJson {
    /** The text form. A member that is itself JSON goes into a string, so that JSON's null differs from NULL. */
    TEXT_FORM,
    /** For users. A member that is itself JSON is embedded. */
    PLAIN,
    /** As {@link #PLAIN}, for a target whose numbers have no negative zero. That float becomes a string. */
    BINARY;

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** The JSON in UTF-8. Text that is not UTF-8 keeps its bytes, so a target rejects it as it would in a column. */
    public byte[] write(DataType type, byte[] data, int at, int length) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(length);
        write(type, data, at, length, out);
        return out.toByteArray();
    }

    private void write(DataType type, byte[] data, int at, int length, ByteArrayOutputStream out) {
        TypeKind kind = type.kind();
        if (kind.isNested()) {
            writeMembers(type, data, at, out);
            return;
        }
        byte[] text = scalar(type, data, at, length);
        boolean bare = switch (kind) {
            case BOOLEAN, INT16, INT32, INT64 -> true;
            case DECIMAL -> Character.isDigit(text[text.length - 1]);
            case FLOAT32, FLOAT64 -> {
                double value = Floats.read(kind, data, at);
                yield Double.isFinite(value) && !(this == BINARY && Double.compare(value, -0.0) == 0);
            }
            case JSON, JSONB -> this != TEXT_FORM && requireJson(text);
            default -> false;
        };
        if (bare) {
            out.writeBytes(text);
        } else {
            quote(text, out);
        }
    }

    private void writeMembers(DataType type, byte[] data, int at, ByteArrayOutputStream out) {
        TypeKind kind = type.kind();
        out.write(kind == TypeKind.ARRAY ? '[' : '{');
        int count = NestedValues.count(data, at);
        for (int i = 0, next = at + Integer.BYTES; i < count; i++) {
            int length = Packed.getInt(data, next);
            int start = next + Integer.BYTES;
            next = NestedValues.skip(data, next);
            boolean key = kind == TypeKind.MAP && i % 2 == 0;
            if (i > 0) {
                out.write(kind == TypeKind.MAP && !key ? ':' : ',');
            }
            if (kind == TypeKind.STRUCT) {
                quote(type.members().get(i).name().getBytes(UTF_8), out);
                out.write(':');
            }
            if (length == Packed.NULL) {
                out.writeBytes("null".getBytes(UTF_8));
            } else if (length <= NestedValues.RAW) {
                quote(Arrays.copyOfRange(data, start, next), out);
            } else if (key) {
                quote(scalar(type.key(), data, start, length), out);
            } else {
                write(type.memberAt(i), data, start, length, out);
            }
        }
        out.write(kind == TypeKind.ARRAY ? ']' : '}');
    }

    private static byte[] scalar(DataType type, byte[] data, int at, int length) {
        TypeKind kind = type.kind();
        return kind == TypeKind.FLOAT32 || kind == TypeKind.FLOAT64
                ? Floats.shortest(kind, Floats.read(kind, data, at)).getBytes(UTF_8)
                : ValueText.utf8(type, data, at, length);
    }

    /** Writes UTF-8 as a JSON string. */
    public static void quote(byte[] utf8, ByteArrayOutputStream out) {
        out.write('"');
        int plain = 0;
        for (int i = 0; i < utf8.length; i++) {
            byte next = utf8[i];
            if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
                out.write(utf8, plain, i - plain);
                plain = i + 1;
                String escape = switch (next) {
                    case '"', '\\' -> "\\" + (char) next;
                    case '\n' -> "\\n";
                    case '\r' -> "\\r";
                    case '\t' -> "\\t";
                    default -> "\\u00" + HexFormat.of().toHexDigits(next);
                };
                out.writeBytes(escape.getBytes(UTF_8));
            }
        }
        out.write(utf8, plain, utf8.length - plain);
        out.write('"');
    }

    /** Embedding anything but one whole JSON value would change the meaning of what surrounds it. */
    private static boolean requireJson(byte[] text) {
        try (JsonParser json = parser(new String(text, UTF_8))) {
            if (json.nextToken() != null && json.skipChildren().nextToken() == null) {
                return true;
            }
        } catch (JacksonException e) {
            // The message below says all that helps.
        }
        throw new UnfitValueException("has a part that should be JSON, but is not");
    }

    /** Packs JSON as a nested type, or throws an {@link UnfitValueException} and puts nothing. */
    public void read(DataType type, String text, PackedWriter out) {
        if (parse(type, text) instanceof List<?> members) {
            NestedValues.put(type, members, out);
        } else {
            throw new UnfitValueException("is JSON's null, which differs from NULL");
        }
    }

    private @Nullable Object parse(DataType type, String text) {
        try (JsonParser json = parser(text)) {
            if (json.nextToken() != null) {
                Object value = parse(type, text, json);
                if (json.nextToken() == null) {
                    return value;
                }
            }
        } catch (JacksonException e) {
            // The parser's message would quote the value.
        }
        throw new UnfitValueException("is not JSON");
    }

    /** The value at the current token, as {@link NestedValues#put} takes it. */
    private @Nullable Object parse(DataType type, String text, JsonParser json) {
        JsonToken token = json.currentToken();
        TypeKind kind = type.kind();
        if (token == JsonToken.VALUE_NULL) {
            return null;
        }
        if (kind.isNested()) {
            if (token != (kind == TypeKind.ARRAY ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
                throw new UnfitValueException(kind == TypeKind.ARRAY ? "is not a JSON array" : "is not a JSON object");
            }
            return kind == TypeKind.STRUCT ? parseFields(type, text, json) : parseMembers(type, text, json);
        }
        if (this != TEXT_FORM && (kind == TypeKind.JSON || kind == TypeKind.JSONB)) {
            int start = (int) json.currentTokenLocation().getCharOffset();
            json.skipChildren().finishToken();
            return text.substring(start, (int) json.currentLocation().getCharOffset());
        }
        if (token.isStructStart()) {
            throw new UnfitValueException("is an array or an object");
        }
        return json.getString();
    }

    private List<@Nullable Object> parseMembers(DataType type, String text, JsonParser json) {
        List<@Nullable Object> members = new ArrayList<>();
        while (!json.nextToken().isStructEnd()) {
            members.add(
                    json.currentToken() == JsonToken.PROPERTY_NAME
                            ? json.currentName()
                            : parseMember(type, members.size(), text, json));
        }
        return members;
    }

    private List<@Nullable Object> parseFields(DataType type, String text, JsonParser json) {
        @Nullable Object[] fields = new Object[type.members().size()];
        BitSet given = new BitSet();
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            int index = type.indexOf(name);
            if (index < 0 || given.get(index)) {
                throw new UnfitValueException(
                        index < 0 ? "has a field that the struct lacks" : "has the field " + name + " twice");
            }
            given.set(index);
            json.nextToken();
            fields[index] = parseMember(type, index, text, json);
        }
        return Arrays.asList(fields);
    }

    private @Nullable Object parseMember(DataType type, int index, String text, JsonParser json) {
        try {
            return parse(type.memberAt(index), text, json);
        } catch (UnfitValueException unfit) {
            throw NestedValues.inMember(type, index, unfit);
        }
    }

    private static JsonParser parser(String text) {
        return JSON.createParser(ObjectReadContext.empty(), text.toCharArray());
    }
}
