package dev.landfall.verify;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Spells a JSON value one way, whatever its spacing, escapes, key order, repeated keys and way of writing numbers. */
final class PlainJson {
    /** Reads values of any length. */
    static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNestingDepth(1000)
                    .build())
            .build();

    private PlainJson() {}

    /** Text that is not JSON stands for itself. */
    static String of(String json) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), json)) {
            if (parser.nextToken() != null) {
                String plain = value(parser);
                if (parser.nextToken() == null) {
                    return plain;
                }
            }
            return "?" + json;
        } catch (JacksonException | NumberFormatException | ArithmeticException e) {
            return "?" + json;
        }
    }

    private static String value(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, String> members = new TreeMap<>();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String name = counted(parser.currentName());
                    parser.nextToken();
                    members.put(name, value(parser));
                }
                yield members.toString();
            }
            case START_ARRAY -> {
                List<String> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(value(parser));
                }
                yield elements.toString();
            }
            case VALUE_STRING -> counted(parser.getString());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT ->
                new BigDecimal(parser.getString()).stripTrailingZeros().toString();
            default -> parser.getString();
        };
    }

    private static String counted(String text) {
        return "\"" + text.length() + ":" + text;
    }
}
