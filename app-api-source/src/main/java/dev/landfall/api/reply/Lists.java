package dev.landfall.api.reply;

import static java.util.stream.Collectors.joining;

import dev.landfall.api.http.Reply;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.read.JsonWalk;
import dev.landfall.formats.record.Format;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds the list of records in a reply's outline. */
final class Lists {
    private static final Pattern USUAL =
            Pattern.compile("data|items|results?|records|rows|values?|list|content|entries|hits");
    private static final Pattern ASIDE = Pattern.compile("links?|errors?|warnings?|included|meta");
    private static final int MOST_WRAPPING_ITEMS = 4;

    private Lists() {}

    /** The path to JSON's one list of objects, if it has any. */
    static Optional<String> find(JsonNode tree, Reply reply) {
        if (tree.isArray()) {
            return Optional.of(wrapped(tree).orElse("$"));
        }
        Map<String, Boolean> lists = new LinkedHashMap<>();
        gather(tree, "$", lists);
        List<String> usual = lists.keySet().stream().filter(lists::get).toList();
        List<String> likely = usual.size() == 1 ? usual : List.copyOf(lists.keySet());
        // What has an id is a record itself, unless the user says otherwise.
        if (likely.size() > 1 || (!likely.isEmpty() && tree.has("id"))) {
            throw LandfallException.usage(
                    "The records of %s could be any of %s, or $ for the whole reply. Choose with %s."
                            .formatted(reply, likely.stream().limit(10).collect(joining(", ")), FormatOptions.RECORDS));
        }
        return likely.stream().findFirst();
    }

    /** The path to the list in a reply such as {@code [{"page": 1}, [...]]}, whose other items describe it. */
    static Optional<String> wrapped(JsonNode tree) {
        if (!tree.isArray() || tree.size() < 2 || tree.size() > MOST_WRAPPING_ITEMS) {
            return Optional.empty();
        }
        // With no records, the list may be null.
        boolean none = tree.path(0).path("total").asString("").equals("0");
        List<Integer> lists = IntStream.range(0, tree.size())
                .filter(index ->
                        tree.path(index).isArray() || (none && tree.path(index).isNull()))
                .boxed()
                .toList();
        if (lists.size() != 1) {
            return Optional.empty();
        }
        JsonNode list = tree.path(lists.get(0));
        return list.isEmpty() || list.path(0).isContainer() ? Optional.of("$[" + lists.get(0) + "]") : Optional.empty();
    }

    private static void gather(JsonNode holder, String path, Map<String, Boolean> lists) {
        for (Map.Entry<String, JsonNode> field : holder.properties()) {
            String name = Envelope.plain(field.getKey());
            JsonNode value = field.getValue();
            if (ASIDE.matcher(name).matches()) {
                continue;
            }
            if (value.isArray() && (value.isEmpty() || value.path(0).isObject())) {
                lists.put(
                        Envelope.path(path, field.getKey()), USUAL.matcher(name).matches());
            }
            gather(value, Envelope.path(path, field.getKey()), lists);
        }
    }

    /** The names that lead to the list at a path, as far as they are definite. */
    static List<String> steps(Format format, String path, JsonNode tree) {
        if (format != Format.XML) {
            return JsonWalk.steps(path).stream()
                    .takeWhile(step -> !step.equals("*"))
                    .toList();
        }
        List<String> names = Stream.of(path.split("/", -1))
                .filter(step -> !step.matches("\\*?"))
                .map(step -> step.replaceFirst(".*:", ""))
                .toList();
        return path.matches("(/[^/*]+)+") || names.isEmpty()
                ? names
                : search(tree, names.get(names.size() - 1))
                        .orElseGet(() -> Stream.concat(tree.propertyNames().stream(), names.stream())
                                .distinct()
                                .toList());
    }

    private static Optional<List<String>> search(JsonNode holder, String name) {
        if (holder.has(name)) {
            return Optional.of(List.of(name));
        }
        return holder.properties().stream()
                .flatMap(field -> search(field.getValue(), name).stream()
                        .map(rest -> Stream.concat(Stream.of(field.getKey()), rest.stream())
                                .toList()))
                .findFirst();
    }
}
