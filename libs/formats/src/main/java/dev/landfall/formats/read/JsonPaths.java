package dev.landfall.formats.read;

import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.InvalidPathException;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.Option;
import com.jayway.jsonpath.spi.json.Jackson3JsonNodeJsonProvider;
import com.jayway.jsonpath.spi.mapper.Jackson3MappingProvider;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.model.Model;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;

/** Picks a model's columns out of a record. */
final class JsonPaths {

    private static final JsonMapper EXACT = JsonMapper.builder(JsonFields.JSON.copy())
            .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    private static final Configuration LENIENT = Configuration.builder()
            .jsonProvider(new Jackson3JsonNodeJsonProvider(EXACT))
            .mappingProvider(new Jackson3MappingProvider(EXACT))
            .options(Option.SUPPRESS_EXCEPTIONS)
            .build();

    private final Map<Model.Field, JsonPath> paths = new LinkedHashMap<>();

    JsonPaths(List<Model.Field> columns) {
        for (Model.Field column : columns) {
            try {
                if (column.path() != null) {
                    paths.put(column, JsonPath.compile(column.path()));
                }
            } catch (InvalidPathException | IllegalArgumentException e) {
                throw LandfallException.usage("The path of the model's column %s is no JSONPath: %s"
                        .formatted(column.name(), e.getMessage()));
            }
        }
    }

    /** The JSON of each path's value, and of the record's own fields that no path goes into. */
    Map<String, String> select(String json) {
        JsonNode record = EXACT.readTree(json);
        Map<String, String> values = new LinkedHashMap<>();
        record.properties().forEach(field -> values.put(field.getKey(), EXACT.writeValueAsString(field.getValue())));
        paths.forEach((column, path) -> {
            JsonNode found = EXACT.valueToTree(path.<Object>read(record, LENIENT));
            // A filter gives a list even of one.
            if (!path.isDefinite() && found.isArray() && found.size() <= 1 && !holdsJson(column.type())) {
                found = found.path(0);
            }
            values.put(column.field(), found.isMissingNode() ? "null" : EXACT.writeValueAsString(found));
        });
        return values;
    }

    private static boolean holdsJson(@Nullable DataType type) {
        return type == null
                || type.kind() == TypeKind.JSON
                || type.kind() == TypeKind.JSONB
                || type.kind() == TypeKind.ARRAY;
    }
}
