package dev.landfall.jobs;

import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.engine.options.PluginOptions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The JSON Schema of a job file, from which editors offer completion. */
public final class JobSchema {
    private JobSchema() {}

    public static ObjectNode json() {
        ObjectNode schema = JsonNodeFactory.instance
                .objectNode()
                .put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", "A Landfall job");
        List<Option<?>> options = PluginOptions.addAllTo(OptionCatalog.ALL);
        ObjectNode keys = describe(
                schema,
                Stream.concat(options.stream(), Stream.of(SourceOptions.ZONE)).toList());
        ObjectNode table = schema.putObject("definitions").putObject("table");
        describe(
                table,
                options.stream()
                        .filter(option -> !YamlJob.OF_THE_JOB.contains(option))
                        .toList());
        table.putArray("type").add("object").add("null");
        ObjectNode tables = keys.putObject(YamlJob.TABLES)
                .put("description", "Tables by name, each with the options that are its own.");
        tables.putArray("type").add("object").add("array");
        tables.putObject("additionalProperties").put("$ref", "#/definitions/table");
        scalar(keys.putObject(YamlJob.VARIABLES)
                .put("description", "The values of variables, unless -p gives others.")
                .put("type", "object")
                .putObject("additionalProperties"));
        return schema;
    }

    private static ObjectNode describe(ObjectNode settings, List<Option<?>> options) {
        ObjectNode keys = settings.put("type", "object")
                .put("additionalProperties", false)
                .putObject("properties");
        for (Option<?> option : options) {
            ObjectNode key = keys.putObject(option.name()).put("description", option.description());
            Optional.ofNullable(option.byDefault().value()).ifPresent(value -> key.put("default", value));
            List<String> choices = option.choices();
            if (option.isFlag() || !choices.isEmpty()) {
                ArrayNode either = key.putArray("anyOf");
                if (option.isFlag()) {
                    either.addObject().put("type", "boolean");
                } else {
                    choices.forEach(either.addObject().putArray("enum")::add);
                }
                either.addObject().put("type", "string").put("pattern", "\\$\\{");
            } else if (option.arity() == Option.Arity.ONE) {
                scalar(key);
            } else {
                scalar(key).add("array");
                scalar(key.putObject("items"));
            }
        }
        return keys;
    }

    private static ArrayNode scalar(ObjectNode value) {
        return value.putArray("type").add("string").add("number").add("boolean");
    }
}
