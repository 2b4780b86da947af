package dev.landfall.engine.replay;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of the lines of a replay.
 *
 * @param superseded those not written because their table has, or may have, something newer
 * @param open the first of those that are still rejected
 */
public record ReplayReport(long replayed, long alreadyReplayed, long superseded, long stillRejected, List<Open> open) {
    /** A line that is still rejected. */
    public record Open(
            int line, long id, TablePath target, @Nullable String column, String reason) {}

    public int exitCode() {
        return stillRejected == 0 ? 0 : LandfallException.Kind.REJECT_LIMIT.exitCode();
    }
}
