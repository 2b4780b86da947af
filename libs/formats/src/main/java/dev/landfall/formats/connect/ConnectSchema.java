package dev.landfall.formats.connect;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of Connect's schemas. Equal bytes are parsed once, so schemas are compared by identity. */
final class ConnectSchema {
    private final Json json;
    private final String type;
    private final String name;
    private final Map<String, ConnectSchema> fields = new LinkedHashMap<>();

    ConnectSchema(Json json) {
        this.json = json;
        this.name = requireNonNullElse(json.string("name"), "");
        this.type = requireNonNullElse(json.string("type"), "");
        if (type.isEmpty()) {
            throw new Malformed("its schema has no type");
        }
        if (isStruct() && json.get("fields") instanceof Json.Items listed) {
            for (Json field : listed.items()) {
                String fieldName = field.string("field");
                if (fieldName == null
                        || fieldName.isEmpty()
                        || fields.put(fieldName, new ConnectSchema(field)) != null) {
                    throw new Malformed("its schema has a field with no name, or two with one name");
                }
            }
        }
    }

    String type() {
        return type;
    }

    /** The name of the logical type or of the struct; empty if there is none. */
    String name() {
        return name;
    }

    boolean isStruct() {
        return type.equals("struct");
    }

    Map<String, ConnectSchema> fields() {
        return fields;
    }

    /** The schema of an array's {@code items}, or of a map's {@code keys} or {@code values}. */
    ConnectSchema part(String part) {
        return new ConnectSchema(json.get(part));
    }

    boolean optional() {
        return json.get("optional") == Json.Literal.TRUE;
    }

    @Nullable
    String doc() {
        return json.string("doc");
    }

    @Nullable
    String parameter(String parameter) {
        return json.get("parameters").string(parameter);
    }

    @Nullable
    Integer number(String parameter) {
        String text = parameter(parameter);
        try {
            return text == null ? null : Integer.valueOf(text);
        } catch (NumberFormatException e) {
            throw new Malformed("its schema's parameter " + parameter + " is not a whole number");
        }
    }

    /** What a payload that leaves this field out means by it. */
    Json whenAbsent() {
        if (json.get("default").isNull() && !optional()) {
            throw new Malformed("the payload lacks a field that its schema requires");
        }
        return json.get("default");
    }

    /** Whether the same JSON means the same value under both. */
    boolean readsLike(ConnectSchema other) {
        return type.equals(other.type)
                && name.equals(other.name)
                && Objects.equals(parameter(Names.SCALE), other.parameter(Names.SCALE));
    }
}
