package dev.landfall.messages;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.schema.SourceName;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;

/**
 * A source's message that it has sent everything that some of its tables had at a time. Without it, a sink could not
 * tell an idle source from a dead one.
 *
 * @param tables the tables' {@link #mark}s, which are short because a topic keeps every heartbeat
 */
public record Heartbeat(Instant asOf, Set<Long> tables) {
    /** How often a healthy source sends a heartbeat. */
    public static final Duration PERIOD = Duration.ofSeconds(30);

    private static final byte KIND = 3;

    /** Returns a hash that identifies a table, given its name as {@link SourceName} prints it. */
    public static long mark(String table) {
        return HexFormat.fromHexDigitsToLong(Digest.of(table), 0, 16);
    }

    /** Nothing for any other message. */
    public static Optional<Heartbeat> of(byte[] value) {
        return ChangeBatchFormat.body(value, KIND)
                .filter(in -> in.hasRemaining() && in.remaining() % Long.BYTES == 0)
                .map(Heartbeat::read);
    }

    private static Heartbeat read(ByteBuffer in) {
        Instant asOf = Instant.ofEpochMilli(in.getLong());
        Set<Long> tables = new HashSet<>();
        while (in.hasRemaining()) {
            tables.add(in.getLong());
        }
        return new Heartbeat(asOf, tables);
    }

    @SuppressWarnings("ByteBufferBackingArray") // It has a whole array of its own.
    public byte[] bytes() {
        ByteBuffer out =
                ChangeBatchFormat.start(KIND, Long.BYTES * (1 + tables.size())).putLong(asOf.toEpochMilli());
        tables.forEach(out::putLong);
        return out.array();
    }
}
