package dev.landfall.mqtt;

import dev.landfall.connector.name.Digest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What the broker knows of this job, as its checkpoint has it.
 *
 * @param commits makes each checkpoint differ from the one before
 * @param filters the subscriptions, each with the QoS that was asked for
 * @param unreleased the ids of the QoS 2 messages that have landed and may still come again, in pairs of from and to
 * @param rows what the payloads have taught of the table
 */
record SessionState(
        long commits,
        String clientId,
        Map<String, Integer> filters,
        List<Integer> unreleased,
        @Nullable String rows) {
    /** Every broker must take 23 letters and digits. */
    private static final int ID_LENGTH = 23;

    static SessionState fresh() {
        String id = "landfall" + Digest.of(UUID.randomUUID().toString());
        return new SessionState(0, id.substring(0, ID_LENGTH), Map.of(), List.of(), null);
    }

    static SessionState parse(String json) {
        return JsonMapper.shared().readValue(json, SessionState.class);
    }

    String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    BitSet unreleasedIds() {
        BitSet ids = new BitSet();
        for (int i = 0; i < unreleased.size(); i += 2) {
            ids.set(unreleased.get(i), unreleased.get(i + 1));
        }
        return ids;
    }

    SessionState next(Map<String, Integer> newFilters, BitSet ids, @Nullable String newRows) {
        List<Integer> ranges = new ArrayList<>();
        for (int from = ids.nextSetBit(0); from >= 0; from = ids.nextSetBit(ids.nextClearBit(from))) {
            ranges.add(from);
            ranges.add(ids.nextClearBit(from));
        }
        return new SessionState(commits + 1, clientId, newFilters, ranges, newRows);
    }

    /** The state of a session that has only begun. */
    SessionState anew(String id) {
        return new SessionState(commits + 1, id, Map.of(), List.of(), rows);
    }
}
