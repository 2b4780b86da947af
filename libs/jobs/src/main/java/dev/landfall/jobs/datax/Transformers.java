package dev.landfall.jobs.datax;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.option.TransformOptions;
import dev.landfall.jobs.variable.OptionTemplate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** DataX's transformers, as steps of {@code --transform}. */
final class Transformers {
    private static final Map<String, Integer> PARAMETERS =
            Map.of("dx_substr", 2, "dx_pad", 3, "dx_replace", 3, "dx_digest", 2, "dx_filter", 2);

    private Transformers() {}

    /** @param width the rows' columns, or 0 if that is not known */
    static OptionTemplate of(Node transformers, int width, ZoneId zone) {
        return OptionTemplate.EMPTY.withValues(
                TransformOptions.TRANSFORM,
                transformers.items().stream()
                        .map(step -> step(step, width, zone))
                        .toList());
    }

    private static OptionTemplate.Value step(Node transformer, int width, ZoneId zone) {
        String name =
                transformer.knowing("name", "parameter").get("name").required().text();
        Integer expected = PARAMETERS.get(name);
        if (expected == null) {
            throw transformer
                    .get("name")
                    .unsupported(name, "Write it as a --transform, or as an expression among the reader's columns");
        }
        Node parameter = transformer.get("parameter").knowing("columnIndex", "paras");
        long index = parameter.get("columnIndex").required().number(0);
        if (index < 0 || (width > 0 && index >= width)) {
            throw parameter.get("columnIndex").wrong("is none of the reader's columns, which count from 0");
        }
        List<String> arguments = new ArrayList<>(
                parameter.get("paras").all().stream().map(Node::template).toList());
        if (arguments.size() != expected) {
            throw parameter.get("paras").wrong("must have " + expected + " values for " + name);
        } else if (name.equals("dx_filter")) {
            arguments.add(zone.getId());
        }
        return transformer.value(arguments.stream()
                .map(argument -> ", '" + argument.replace("'", "''") + "'")
                .collect(joining("", name + "(#" + (index + 1), ")")));
    }
}
