package dev.landfall.api.reply;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.Option;
import dev.landfall.formats.read.JsonWalk;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A path to one value: {@code $.data[-1].id}, {@code $['@odata.count']}, or {@code /reply/@total} for XML. */
record ValuePath(List<String> steps) {
    static ValuePath parse(Option<?> option, String typed) {
        if (typed.matches("[^$\\[]*/[^\\[]*")) {
            return new ValuePath(Stream.of(typed.split("/", -1))
                    .filter(step -> !step.isEmpty())
                    .map(step -> step.replaceFirst("[^@]*:", ""))
                    .toList());
        }
        try {
            return new ValuePath(JsonWalk.steps(typed.replaceAll("\\[(-\\d+):?]", "['$1']")));
        } catch (LandfallException e) {
            throw LandfallException.usage("%s takes a path such as $.meta.next, $.data[-1].id or /reply/next, not %s."
                    .formatted(option, typed));
        }
    }

    /** A missing node if nothing is there. */
    JsonNode in(JsonNode tree) {
        JsonNode node = tree;
        for (int at = 0; at < steps.size(); at++) {
            String step = steps.get(at);
            // A name may have dots itself, as OData's do.
            String rest = String.join(".", steps.subList(at, steps.size()));
            if (node.has(rest)) {
                return node.path(rest);
            }
            if (!step.matches("-?\\d{1,9}") || node.has(step)) {
                node = node.path(step);
            } else if (node.isArray()) {
                int index = Integer.parseInt(step);
                node = node.path(index < 0 ? node.size() + index : index);
            }
        }
        return node;
    }
}
