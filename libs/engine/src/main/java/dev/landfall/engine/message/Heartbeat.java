package dev.landfall.engine.message;

import dev.landfall.core.ledger.SourceName;
import dev.landfall.core.name.Digest;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;

/**
 * A source's word that everything which some of its tables had at a time has been sent. Without it, a sink could not tell
 * an idle source from a dead one.
 *
 * @param tables their {@link #mark}s, since a topic keeps every heartbeat
 */
public record Heartbeat(Instant asOf, Set<Long> tables) {
    private static final byte KIND = 3;
    private static final int KIND_AT = Integer.BYTES + 1;
    private static final int PREFIX = KIND_AT + 1 + Long.BYTES;

    /** Stands for a table, which is named as {@link SourceName} prints it. */
    public static long mark(String table) {
        return HexFormat.fromHexDigitsToLong(Digest.of(table), 0, 16);
    }

    /** Nothing for any other message. */
    public static Optional<Heartbeat> of(byte[] value) {
        if (value.length < PREFIX
                || (value.length - PREFIX) % Long.BYTES != 0
                || !ArrivalFormat.marks(value)
                || value[KIND_AT - 1] != ArrivalFormat.VERSION
                || value[KIND_AT] != KIND) {
            return Optional.empty();
        }
        ByteBuffer in = ByteBuffer.wrap(value).position(KIND_AT + 1);
        Instant asOf = Instant.ofEpochMilli(in.getLong());
        Set<Long> tables = new HashSet<>();
        while (in.hasRemaining()) {
            tables.add(in.getLong());
        }
        return Optional.of(new Heartbeat(asOf, tables));
    }

    public byte[] bytes() {
        ByteBuffer out = ByteBuffer.allocate(PREFIX + Long.BYTES * tables.size())
                .putInt(ArrivalFormat.MAGIC)
                .put(ArrivalFormat.VERSION)
                .put(KIND)
                .putLong(asOf.toEpochMilli());
        tables.forEach(out::putLong);
        return out.array();
    }
}
