package dev.landfall.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages that one load of a stream consumes. The ledger records them in the same commit as their rows, so that no
 * message is loaded twice.
 *
 * @param tableKey identifies the source table
 * @param spans where the messages were in the stream
 * @param unparked the ids of the parked messages among them
 * @param checkpoint the source's position after the messages, if the ledger stores that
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

    /** A source's position, in a form that only the source reads. */
    public record Checkpoint(String name, String content) {}

    /** A table's messages in one partition, from {@code first} (inclusive) to {@code next} (exclusive). */
    public record Span(String partition, long first, long next) {}
}
