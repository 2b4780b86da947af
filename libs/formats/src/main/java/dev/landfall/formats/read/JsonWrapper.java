package dev.landfall.formats.read;

import static java.util.stream.Collectors.joining;

import dev.landfall.formats.model.Model;
import dev.landfall.formats.record.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * What a document that is no list holds.
 *
 * @param linewise whether it is JSON Lines
 * @param steps the path to the list that it is wrapped round; empty if it is itself a record
 * @param lists the paths of its lists of objects, if it is itself a record
 */
record JsonWrapper(boolean linewise, List<String> steps, List<String> lists) {

    private static final Set<String> USUAL = Set.of(
            "data",
            "items",
            "results",
            "result",
            "records",
            "rows",
            "value",
            "values",
            "list",
            "content",
            "entries",
            "elements",
            "features",
            "hits",
            "d");
    private static final int DEEPEST = 3;

    /** So many lists of each sort are kept for each object, which is enough to know that there are several. */
    private static final int MOST = 10;

    private enum Items {
        NONE,
        OBJECTS,
        /** Lists, or too many plain values to be a remark on the records. */
        OTHERS
    }

    /** @param usual whether it stands where a wrapper has its list */
    private record Found(List<String> steps, Items items, boolean usual) {

        boolean mayHoldRecords() {
            return items != Items.NONE && steps.stream().noneMatch(Envelope::describes);
        }

        boolean isOfSort(Found other) {
            return usual == other.usual && items == other.items && mayHoldRecords() == other.mayHoldRecords();
        }

        String path() {
            return steps.stream()
                    .map(step -> step.matches("[^.\\[\\]]+") ? "." + step : "['" + step + "']")
                    .collect(joining("", "$", ""));
        }
    }

    /** Reads the document's first value, and refuses it if taking its likeliest records would drop others. */
    static JsonWrapper of(JsonParser parser, Runnable passed, List<Model.Field> declared) {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            return new JsonWrapper(false, List.of(), List.of());
        }
        int line = parser.currentTokenLocation().getLineNr();
        List<String> fields = new ArrayList<>();
        List<Found> found = lists(parser, List.of(), passed, fields);
        boolean oneLine = parser.currentTokenLocation().getLineNr() == line;
        try {
            if (parser.nextToken() != null) {
                return new JsonWrapper(oneLine, List.of(), List.of());
            }
        } catch (JacksonException e) {
            // Reading it as lines makes a reject of what follows, and reading it whole says what is wrong.
            return new JsonWrapper(oneLine, List.of(), List.of());
        }
        List<Found> usual = found.stream().filter(Found::usual).toList();
        if (usual.size() == 1) {
            Found records = usual.get(0);
            refuseBeside(records.path(), found.stream().filter(list -> !list.equals(records)));
            return new JsonWrapper(false, records.steps(), List.of());
        }
        // A model leaves out what it does not name, and that must not be the very list that it describes.
        if (!declared.isEmpty() && Envelope.columnsFound(declared, fields) * 2 <= declared.size()) {
            refuseBeside(
                    "$",
                    found.stream()
                            .filter(list -> declared.stream()
                                    .noneMatch(column ->
                                            Envelope.reads(column, list.steps().get(0)))));
        }
        return new JsonWrapper(
                false,
                List.of(),
                found.stream()
                        .filter(list -> list.items() != Items.OTHERS)
                        .map(Found::path)
                        .toList());
    }

    private static void refuseBeside(String records, Stream<Found> others) {
        List<String> paths = Stream.concat(
                        Stream.of(records), others.filter(Found::mayHoldRecords).map(Found::path))
                .toList();
        if (paths.size() > 1) {
            throw Envelope.severalLists(paths);
        }
    }

    /** @param fields is given the object's names */
    private static List<Found> lists(JsonParser parser, List<String> path, Runnable passed, List<String> fields) {
        List<Found> found = new ArrayList<>();
        List<Found> firstFields = List.of();
        boolean identified = false;
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            passed.run();
            List<String> steps = Stream.concat(path.stream(), Stream.of(name)).toList();
            identified |= name.equalsIgnoreCase("id");
            JsonToken token = parser.nextToken();
            List<Found> here = token == JsonToken.START_OBJECT
                    ? lists(parser, steps, passed, new ArrayList<>())
                    : token == JsonToken.START_ARRAY ? list(parser, steps, passed) : List.of();
            firstFields = fields.isEmpty() ? here : firstFields;
            boolean usualName = USUAL.contains(name.toLowerCase(Locale.ROOT));
            for (Found list : here) {
                Found named = new Found(list.steps(), list.items(), list.usual() && usualName);
                if (found.stream().filter(named::isOfSort).count() < MOST) {
                    found.add(named);
                }
            }
            if (fields.size() < Limits.FIELDS) {
                fields.add(name);
            }
        }
        // An order with an id and its items is a record, and no wrapper.
        boolean wraps = !identified;
        return (fields.size() == 1 ? firstFields : found)
                .stream()
                        .map(list -> new Found(list.steps(), list.items(), list.usual() && wraps))
                        .toList();
    }

    /** Looks at every item, since the first may be a null. */
    private static List<Found> list(JsonParser parser, List<String> steps, Runnable passed) {
        long count = 0;
        boolean anyObject = false;
        boolean anyList = false;
        for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken(), count++) {
            anyObject |= item == JsonToken.START_OBJECT;
            anyList |= item == JsonToken.START_ARRAY;
            JsonWalk.skip(parser, passed);
            passed.run();
        }
        if (count == 0 || anyObject) {
            return List.of(new Found(steps, anyObject ? Items.OBJECTS : Items.NONE, steps.size() <= DEEPEST));
        }
        return anyList || count > MOST * MOST ? List.of(new Found(steps, Items.OTHERS, false)) : List.of();
    }
}
