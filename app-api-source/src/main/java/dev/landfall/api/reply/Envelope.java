package dev.landfall.api.reply;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The fields of a reply that stand around its records, and so may speak of the list. Those nearest to it come first. */
final class Envelope {
    private static final Pattern GROUP = Pattern.compile(
            "meta|metadata|paging|pagination|pager|pages?|(page|paging|result|pagination)?info|links?|cursors?|next"
                    + "|(response|search|page|result)meta(data)?|pagecontext|paginator|additionaldata|collection");

    private final List<Field> fields = new ArrayList<>();
    private final List<Field> neighbours = new ArrayList<>();
    private final JsonNode list;

    /** @param name in lower case, and of letters alone, except in a neighbour */
    record Field(String path, String name, JsonNode value) {}

    /** @param list the names that lead to the records; with none, the reply is the list or the record itself */
    Envelope(JsonNode outline, List<String> list) {
        this.list = new ValuePath(list).in(outline);
        if (!list.isEmpty()) {
            descend("$", outline, list);
        }
    }

    private void descend(String path, JsonNode holder, List<String> rest) {
        String step = rest.get(0);
        if (rest.size() > 1) {
            descend(
                    holder.isArray() ? path + "[" + step + "]" : path(path, step),
                    new ValuePath(List.of(step)).in(holder),
                    rest.subList(1, rest.size()));
        } else if (holder.isArray() && !list.isObject()) {
            // As in [{"page": 1, "total": 5}, [...]].
            for (int index = 0; index < holder.size(); index++) {
                String place = path + "[" + index + "]";
                JsonNode item = holder.path(index);
                item.properties()
                        .forEach(field -> addNeighbour(path(place, field.getKey()), field.getKey(), field.getValue()));
                if (item.isValueNode()) {
                    addNeighbour(place, "", item);
                }
            }
        }
        holder.properties().stream()
                .filter(field -> !field.getKey().equals(step))
                .forEach(field -> addNeighbour(path(path, field.getKey()), field.getKey(), field.getValue()));
    }

    private void addNeighbour(String path, String key, JsonNode value) {
        neighbours.add(new Field(path, key, value));
        add(path, key, value);
    }

    /** The outline of the records. */
    JsonNode list() {
        return list;
    }

    /** Everything beside the list and beside what holds it, under the names that the reply gives. */
    List<Field> neighbours() {
        return neighbours;
    }

    private void add(String path, String key, JsonNode value) {
        String name = plain(key);
        fields.add(new Field(path, name, value));
        if (!GROUP.matcher(name).matches()) {
            return;
        }
        // Some APIs list their links, each with its relation.
        for (JsonNode link : value.isArray() ? value.values() : List.of(value)) {
            if (Stream.of("rel", "relation", "@rel")
                    .anyMatch(rel -> link.path(rel).asString("").equals("next"))) {
                fields.add(new Field(path, "next", link));
            }
        }
        value.properties().forEach(inner -> add(path(path, inner.getKey()), inner.getKey(), inner.getValue()));
    }

    static String plain(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
    }

    static String path(String parent, String key) {
        return parent + (key.matches("\\w+") ? "." + key : "['" + key + "']");
    }

    /** The fields whose plain names match. */
    Stream<Field> named(Pattern names) {
        return fields.stream().filter(field -> names.matcher(field.name()).matches());
    }
}
