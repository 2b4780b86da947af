package dev.landfall.filetarget;

import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.Committable;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The JSON in which this target keeps its markers, records and committables. */
final class Stored {
    /** So many commits are remembered, by which a late repeat of one is known to have finished. */
    private static final int KEPT_COMMITS = 20;

    private Stored() {}

    static String json(Object value) {
        return JsonMapper.shared().writeValueAsString(value);
    }

    static <T> T parse(String json, Class<T> type) {
        return JsonMapper.shared().readValue(json, type);
    }

    static <T> List<T> parseAll(List<Committable> committables, Class<T> type) {
        return committables.stream().map(each -> parse(each.value(), type)).toList();
    }

    /** The names of a table's latest commits, the latest first, once another has been made. */
    static List<String> withCommit(CommitId id, List<String> earlier) {
        return Stream.concat(Stream.of(id.name()), earlier.stream())
                .limit(KEPT_COMMITS)
                .toList();
    }
}
