package dev.landfall.engine.replay;

import dev.landfall.connector.error.LandfallException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads corrected rejects, which are JSON objects one after another, laid out in any way. A number keeps the digits
 * that it is written with.
 */
final class LineReader {
    /** A row is as large as its source made it. */
    static final JsonMapper JSON = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build());

    private final JsonParser parser;
    private int number;

    private LineReader(JsonParser parser) {
        this.parser = parser;
    }

    static void read(InputStream input, Consumer<RejectLine> each) {
        try (JsonParser parser = JSON.createParser(input)) {
            LineReader reader = new LineReader(parser);
            for (RejectLine line = reader.next(); line != null; line = reader.next()) {
                each.accept(line);
            }
        } catch (JacksonIOException e) {
            throw LandfallException.usage(
                    "The rejects cannot be read: " + e.getOriginalMessage() + ". Nothing was replayed.");
        }
    }

    private @Nullable RejectLine next() {
        number = 0;
        try {
            JsonToken first = parser.nextToken();
            number = parser.currentTokenLocation().getLineNr();
            if (first != null && first != JsonToken.START_OBJECT) {
                throw RejectLine.error(
                        number, "is not a JSON object. Give one object for each reject, with no list around them.");
            }
            return first == null ? null : object();
        } catch (StreamReadException e) {
            // A brace or a quote that is missing is noticed only on a later line.
            throw RejectLine.error(
                    number > 0 ? number : parser.currentLocation().getLineNr(),
                    "is not valid JSON: "
                            + String.valueOf(e.getOriginalMessage())
                                    .replaceFirst("(?s) \\((start marker|for \\w+ starting).*", "")
                            + ".");
        }
    }

    private RejectLine object() {
        String id = "";
        String target = null;
        ObjectNode row = null;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            JsonToken token = parser.nextToken();
            if (name.equals("id") && token.isScalarValue()) {
                id = parser.getString();
            } else if (name.equals("target") && token == JsonToken.VALUE_STRING) {
                target = parser.getString();
            } else if (name.equals("row") && token == JsonToken.START_OBJECT) {
                row = row();
            } else {
                parser.skipChildren();
            }
        }
        if (!id.matches("\\d{1,18}") || target == null || row == null) {
            throw RejectLine.error(
                    number, "needs an \"id\", a \"target\" and a \"row\", as 'landfall rejects export' writes them.");
        }
        return new RejectLine(number, Long.parseLong(id), target, row);
    }

    private ObjectNode row() {
        ObjectNode row = JSON.createObjectNode();
        for (String column = parser.nextName(); column != null; column = parser.nextName()) {
            JsonToken token = parser.nextToken();
            if (token == JsonToken.VALUE_NULL) {
                row.putNull(column);
            } else if (token.isScalarValue()) {
                row.put(column, parser.getString());
            } else {
                row.putObject(column).put(RejectLine.HEX, hex(column));
            }
        }
        return row;
    }

    private String hex(String column) {
        if (parser.currentToken() == JsonToken.START_OBJECT
                && RejectLine.HEX.equals(parser.nextName())
                && parser.nextToken() == JsonToken.VALUE_STRING) {
            String digits = parser.getString();
            if (digits.length() % 2 == 0
                    && digits.chars().allMatch(HexFormat::isHexDigit)
                    && parser.nextToken() == JsonToken.END_OBJECT) {
                return digits;
            }
        }
        throw RejectLine.error(
                number,
                "has a value for " + column
                        + " that is not text, a number, true, false, null or {\"hex\": pairs of hex digits}. Write JSON values as text.");
    }
}
