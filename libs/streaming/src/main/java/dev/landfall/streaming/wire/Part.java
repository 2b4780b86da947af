package dev.landfall.streaming.wire;

import dev.landfall.messages.ChangeBatchFormat;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A part of a message that is too large for one record. It starts like any of Landfall's messages, with a kind of its own.
 *
 * @param message the same for all parts of one message
 */
public record Part(long message, int index, int count, ByteBuffer bytes) {
    /** Well within the megabyte that brokers and producers allow by default. */
    public static final int MOST_BYTES = 768 * 1024;

    private static final byte KIND = 2;
    private static final int PREFIX = Long.BYTES + 2 * Integer.BYTES;

    /** Hands over the message itself if it fits in a record, and otherwise its parts. */
    public static void split(byte[] message, Consumer<byte[]> each) {
        if (message.length <= MOST_BYTES) {
            each.accept(message);
            return;
        }
        long id = UUID.randomUUID().getLeastSignificantBits();
        int count = (message.length - 1) / MOST_BYTES + 1;
        for (int index = 0; index < count; index++) {
            int from = index * MOST_BYTES;
            int length = Math.min(MOST_BYTES, message.length - from);
            each.accept(ChangeBatchFormat.start(KIND, PREFIX + length)
                    .putLong(id)
                    .putInt(index)
                    .putInt(count)
                    .put(message, from, length)
                    .array());
        }
    }

    public static Optional<Part> of(byte[] value) {
        return ChangeBatchFormat.body(value, KIND)
                .filter(in -> in.remaining() >= PREFIX)
                .map(in -> new Part(in.getLong(), in.getInt(), in.getInt(), in.slice()));
    }
}
