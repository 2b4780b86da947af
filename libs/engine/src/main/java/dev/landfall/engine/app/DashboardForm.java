package dev.landfall.engine.app;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.option.Option;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Describes an app's options to Data Flow's dashboard and shell. The build runs this on each executable jar. The plain jar
 * must not get the description: Data Flow would add it to the form of every app that has that jar inside.
 */
public final class DashboardForm {
    /** Spring's metadata has no field for a basic option, so it gets a hint of this name. Landfall's Data Flow server lists those first. */
    private static final String BASIC = "landfall-basic";

    private DashboardForm() {}

    /** Takes the jar, and the options' list as {@code package.Class#FIELD}. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        String[] field = arguments[1].split("#", 2);
        List<?> declared = (List<?>) Class.forName(field[0]).getField(field[1]).get(null);
        addTo(
                Path.of(arguments[0]),
                declared.stream().<Option<?>>map(option -> (Option<?>) option).toList());
    }

    static void addTo(Path jar, List<Option<?>> options) throws IOException {
        try (FileSystem inside = FileSystems.newFileSystem(jar)) {
            Path folder = Files.createDirectories(inside.getPath("META-INF"));
            Files.writeString(
                    folder.resolve("spring-configuration-metadata.json"),
                    describe(options).toString());
            Files.writeString(
                    folder.resolve("dataflow-configuration-metadata.properties"),
                    options.stream().map(Option::name).collect(joining(",", "configuration-properties.names=", "\n")));
        }
    }

    /** Defaults are only in the descriptions: a form may leave out a value that equals its default, which would then not win over a job file's. */
    private static ObjectNode describe(List<Option<?>> options) {
        ObjectNode metadata = JsonNodeFactory.instance.objectNode();
        ArrayNode properties = metadata.putArray("properties");
        ArrayNode hints = metadata.putArray("hints");
        for (Option<?> option : options) {
            String further = option.arity() == Option.Arity.MANY
                    ? " Give further values as %s-2, %s-3 and so on.".formatted(option, option)
                    : "";
            properties
                    .addObject()
                    .put("name", option.name())
                    .put("type", (option.isFlag() ? Boolean.class : String.class).getName())
                    .put("description", option.description() + further);
            if (option.isBasic() || !option.choices().isEmpty()) {
                ObjectNode hint = hints.addObject().put("name", option.name());
                ArrayNode values = hint.putArray("values");
                option.choices().forEach(choice -> values.addObject().put("value", choice));
                if (option.isBasic()) {
                    hint.putArray("providers").addObject().put("name", BASIC);
                }
            }
        }
        return metadata;
    }
}
