package dev.landfall.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a stream's load settles. It commits with their rows.
 *
 * @param tableKey stands for the source's table
 * @param spans where the messages were in the stream
 * @param unparked the parked messages among them
 * @param checkpoint where their source stands after them, if the ledger keeps that
 */
public record Offsets(
        String stream,
        @JsonProperty("lane") String tableKey,
        List<Span> spans,
        List<Long> unparked,
        @Nullable Checkpoint checkpoint) {
    public Offsets(String stream, String tableKey, List<Span> spans, List<Long> unparked) {
        this(stream, tableKey, spans, unparked, null);
    }

    /** A source's position, in its own words. */
    public record Checkpoint(String name, String content) {}

    /** A lane's messages in one partition, from the first offset to before the next. */
    public record Span(String partition, long first, long next) {}
}
