package dev.landfall.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Reads back what a {@link JsonLinesRowWriter} wrote. */
public final class WrittenJsonLines implements WrittenRows {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    private final List<Column> columns;
    private final Map<String, Integer> places = new HashMap<>();
    private final BufferedReader lines;

    public WrittenJsonLines(TableSchema schema, InputStream in) {
        this.columns = schema.columns();
        this.lines = new BufferedReader(new InputStreamReader(in, UTF_8.newDecoder()));
        columns.forEach(column -> places.put(column.name(), places.size()));
    }

    @Override
    public @Nullable List<@Nullable String> next() throws IOException {
        String line = lines.readLine();
        if (line == null) {
            return null;
        }
        List<@Nullable String> values = new ArrayList<>(Collections.nCopies(columns.size(), null));
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), line.toCharArray())) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("a line is no JSON object");
            }
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                Integer place = places.get(name);
                if (json.nextToken() != JsonToken.VALUE_NULL && place != null) {
                    boolean nested =
                            JsonLinesRowWriter.isJson(columns.get(place).type().kind());
                    values.set(
                            place,
                            nested || json.currentToken().isStructStart() ? spelling(json, line) : json.getString());
                }
                json.skipChildren();
            }
        } catch (JacksonException e) {
            throw new IOException("a line is not JSON", e);
        }
        return values;
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }

    /** The current value as the line spells it. */
    private static String spelling(JsonParser json, String line) {
        int start = (int) json.currentTokenLocation().getCharOffset();
        json.skipChildren().finishToken();
        return line.substring(start, (int) json.currentLocation().getCharOffset());
    }
}
