package dev.landfall.formats.model;

import dev.landfall.connector.convert.DatePattern;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeNames;
import dev.landfall.formats.yaml.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Reads a model from YAML. */
public final class ModelFile {

    private ModelFile() {}

    /**
     * Reads and checks a file.
     *
     * @throws LandfallException naming the line that is wrong
     */
    public static Model read(Path file) {
        Yaml model = Yaml.read(file, "model").withKeys("table", "comment", "key", "records", "pattern", "columns");
        Yaml declared = model.get("columns").orElseThrow(() -> model.wrong("it needs columns"));
        List<Model.Field> columns = new ArrayList<>();
        Set<String> names = new HashSet<>();
        BiConsumer<String, Yaml> add = (name, column) -> {
            if (!names.add(name.toLowerCase(Locale.ROOT))) {
                throw column.wrong("there is a column " + name + " already");
            }
            columns.add(column(name, column));
        };
        if (declared.isMap()) {
            declared.entries().forEach(add);
        } else {
            declared.items()
                    .forEach(column -> add.accept(
                            column.text("name").orElseThrow(() -> column.wrong("a column needs a name")), column));
        }
        if (columns.isEmpty()) {
            throw declared.wrong("it needs columns");
        }
        List<String> key = model.get("key").map(Yaml::items).orElse(List.of()).stream()
                .map(part -> columns.stream()
                        .map(Model.Field::name)
                        .filter(part.text()::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> part.wrong("the key names " + part.text() + ", which is no column")))
                .distinct()
                .toList();
        return new Model(
                model.text("table").orElse(null),
                model.text("comment").orElse(null),
                key,
                model.text("records").orElse(null),
                model.text("pattern").orElse(null),
                List.copyOf(columns));
    }

    private static Model.Field column(String name, Yaml column) {
        if (name.isBlank() || name.indexOf('\0') >= 0) {
            throw column.wrong("a column needs a name");
        }
        if (!column.isMap()) {
            DataType type = column.text().isEmpty() ? null : column.as(TypeNames::parse);
            return new Model.Field(name, type, name, null, null, false, null);
        }
        column.withKeys("name", "type", "from", "path", "group", "format", "optional", "comment");
        if (Stream.of("from", "path", "group")
                        .flatMap(key -> column.get(key).stream())
                        .count()
                > 1) {
            throw column.wrong(name + " can have only one of from, path and group");
        }
        DatePattern format =
                column.get("format").map(typed -> typed.as(DatePattern::new)).orElse(null);
        DataType type = column.get("type")
                .map(typed -> typed.as(TypeNames::parse))
                .orElse(format == null ? null : format.type());
        if (format != null && type != null && !format.suits(type)) {
            throw column.wrong("the format " + format + " does not suit the type of " + name);
        }
        return new Model.Field(
                name,
                type,
                column.text("from").or(() -> column.text("group")).orElse(name).strip(),
                column.text("path").orElse(null),
                format,
                column.get("optional").map(Yaml::truth).orElse(false),
                column.text("comment").orElse(null));
    }
}
