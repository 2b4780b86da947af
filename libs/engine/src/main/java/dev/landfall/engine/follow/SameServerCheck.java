package dev.landfall.engine.follow;

import dev.landfall.connector.change.Collector;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.ServerStamp;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Stops a stream if its source may have been replaced by another server at the same address, where the stored cursors
 * would skip rows. This concerns only servers that have no lasting id. A sync can settle the question by comparing rows
 * with its target. A stream's source cannot, so it stops whenever the {@link ServerStamp} leaves a doubt.
 */
final class SameServerCheck {
    private static final String CHECKPOINT = "server";

    /** @param startFrom the {@code --start-from} under which the server was last seen */
    private record Seen(ServerStamp stamp, @Nullable String startFrom) {}

    private SameServerCheck() {}

    static void requireSame(Options options, Collector collector, ServerStamp stamp) {
        Seen now = new Seen(stamp, options.get(CursorOptions.START_FROM).orElse(null));
        Seen before = collector
                .checkpoint(CHECKPOINT)
                .map(json -> JsonMapper.shared().readValue(json, Seen.class))
                .orElse(null);
        if (before != null && isAnother(before.stamp(), stamp) && !startsAnew(before, now)) {
            throw LandfallException.usage(
                    "The source has restarted, and all of its tables have been created anew, so it may be another server than the one that the cursors were found in. If it has the same data, deploy with a new %s. Otherwise give the stream another name."
                            .formatted(CursorOptions.START_FROM));
        }
        if (!now.equals(before)) {
            collector.commit(CHECKPOINT, JsonMapper.shared().writeValueAsString(now));
        }
    }

    /** A server at another address has another identity, so it inherits no cursors in any case. */
    private static boolean isAnother(ServerStamp before, ServerStamp now) {
        return before.identity().equals(now.identity()) && !before.isContinuedBy(now);
    }

    private static boolean startsAnew(Seen before, Seen now) {
        return now.startFrom() != null && !Objects.equals(before.startFrom(), now.startFrom());
    }
}
