package dev.landfall.core.ledger;

import java.util.List;

/**
 * The messages that a stream's load settles. It commits with their rows.
 *
 * @param lane stands for the source's table
 * @param spans where the messages were in the stream
 * @param unparked the parked messages among them
 */
public record Receipt(String stream, String lane, List<Span> spans, List<Long> unparked) {
    /** A lane's messages in one partition, from the first offset to before the next. */
    public record Span(String partition, long first, long next) {}
}
