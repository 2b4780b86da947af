package dev.landfall.engine.replay;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.ledger.StoredReject;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * One reject as it is exported, and as it comes back.
 *
 * @param number the line of its file on which it starts
 * @param row each value is text, null or an object with {@code hex}
 */
public record RejectLine(int number, long id, String target, ObjectNode row) {
    static final String HEX = "hex";

    /** The line for a reject, without its line break. */
    public static String of(StoredReject stored) {
        Reject reject = stored.reject();
        return JsonNodeFactory.instance
                .objectNode()
                .put("id", stored.id())
                .put("target", stored.target().toString())
                .put("column", reject.column())
                .put("reason", reject.reason())
                .putRawValue("row", new RawValue(reject.row()))
                .toString();
    }

    static LandfallException error(int number, String what) {
        return LandfallException.usage("Line " + number + " " + what + " Nothing was replayed.");
    }
}
