package dev.landfall.formats.read;

import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Limits;
import dev.landfall.formats.record.NamedCells;
import dev.landfall.formats.record.Names;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.Token;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Takes JSON values apart into cells. Numbers keep their digits, nested ones too. */
final class JsonFields {
    private static final int MOST_DIGITS = 10_000;

    /** What a record that is no object is called. */
    private static final String VALUE = "value";

    static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.NESTING)
                    .maxStringLength(Limits.RECORD_BYTES)
                    .maxNumberLength(MOST_DIGITS)
                    .build())
            .enable(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .build();

    private final NamedCells record;
    private final @Nullable JsonPaths paths;

    JsonFields(ReadSettings settings, Names names) {
        record = new NamedCells(names);
        paths = settings.declared().stream().anyMatch(field -> field.path() != null)
                ? new JsonPaths(settings.declared())
                : null;
    }

    static JsonParser parser(String json) {
        return JSON.createParser(ObjectReadContext.empty(), json);
    }

    /** Reads the value that the parser is at. */
    Cells read(JsonParser parser, long line) {
        record.begin(line);
        if (paths != null) {
            paths.select(copy(parser)).forEach((field, json) -> {
                try (JsonParser value = parser(json)) {
                    value.nextToken();
                    add(value, record.field(field));
                }
            });
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                parser.nextToken();
                add(parser, record.field(name));
            }
        } else {
            add(parser, record.field(VALUE));
        }
        return record.end();
    }

    private static void add(JsonParser parser, Cells cells) {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            cells.addNull();
        } else if (token.isStructStart()) {
            cells.add(Token.JSON, copy(parser));
        } else {
            cells.add(
                    token.isNumeric() ? Token.NUMBER : token.isBoolean() ? Token.BOOLEAN : Token.STRING,
                    parser.getStringCharacters(),
                    parser.getStringOffset(),
                    parser.getStringLength());
        }
    }

    private static String copy(JsonParser parser) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(ObjectWriteContext.empty(), text)) {
            for (int depth = 0; ; parser.nextToken()) {
                JsonToken token = parser.currentToken();
                if (token.isNumeric()) {
                    json.writeNumber(parser.getString());
                } else {
                    json.copyCurrentEvent(parser);
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (depth == 0) {
                    break;
                }
            }
        }
        return text.toString();
    }

    /** What is wrong, without the parser's advice to programmers. */
    static String fault(JacksonException e) {
        String said = String.valueOf(e.getOriginalMessage());
        if (e instanceof StreamConstraintsException) {
            return said.contains("nesting")
                    ? String.valueOf(Limits.nestedTooDeeply().getMessage())
                    : said.startsWith("Number")
                            ? "a number has more than " + MOST_DIGITS + " digits, which is the limit"
                            : "a name or a text is longer than the limit";
        }
        return "it is not JSON: "
                + said.replaceFirst(
                        "(?s)(: was expecting \\(JSON| \\(start marker| \\(for | \\(from |: maybe a| \\(consider|: enable `).*",
                        "");
    }
}
