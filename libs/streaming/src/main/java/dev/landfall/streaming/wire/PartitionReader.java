package dev.landfall.streaming.wire;

import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.engine.sink.StreamRecord;
import dev.landfall.formats.connect.ConnectDecoder;
import dev.landfall.messages.ChangeBatchFormat;
import dev.landfall.messages.ConnectRecords;
import dev.landfall.messages.Heartbeat;
import dev.landfall.messages.UnreadableMessage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the records of one partition, in order, into messages for the sink. It reads both Landfall's format and
 * Connect's JSON, and joins a large message from its {@link Part}s.
 */
public final class PartitionReader {
    /** Only as many messages are under way in parts as there are sources that write to the partition. */
    private static final int MOST_UNFINISHED = 8;

    private record Unfinished(long offset, List<ByteBuffer> parts) {
        byte[] joined() {
            ByteBuffer whole = ByteBuffer.allocate(
                    parts.stream().map(ByteBuffer::remaining).reduce(0, Math::addExact));
            parts.forEach(whole::put);
            return whole.array();
        }
    }

    private final String topic;
    private final int number;
    private final String name;
    private final ConnectRecords connect = new ConnectRecords();
    private final Map<Long, Unfinished> unfinished = new LinkedHashMap<>();

    /** The name is the partition's in the ledger. */
    public PartitionReader(String topic, int number, String name) {
        this.topic = topic;
        this.number = number;
        this.name = name;
    }

    public String name() {
        return name;
    }

    /**
     * Returns the offset from which reading would have to start again, given the next offset. It is earlier while a
     * message's parts are incomplete.
     */
    public long restartAt(long next) {
        return unfinished.values().stream().mapToLong(Unfinished::offset).min().orElse(next);
    }

    /** Passes on the message that this record is or completes. Returns false for a record that changes no row. */
    public boolean read(long offset, byte @Nullable [] key, byte @Nullable [] value, Consumer<StreamRecord> each) {
        return read(offset, key, value, Set.of(), each);
    }

    /** Likewise, with the names of the record's headers. */
    public boolean read(
            long offset, byte @Nullable [] key, byte @Nullable [] value, Set<?> headers, Consumer<StreamRecord> each) {
        if (value != null && ChangeBatchFormat.marks(value)) {
            Heartbeat.of(value)
                    .ifPresentOrElse(
                            heartbeat -> each.accept(new StreamRecord.Alive(name, offset, heartbeat)),
                            () -> readOwn(offset, key, value, each));
            return true;
        }
        try {
            Optional<ChangeBatch> batch =
                    connect.read(topic, key, value, headers.contains(ConnectDecoder.OLD_KEY_HEADER));
            batch.ifPresent(row -> each.accept(new StreamRecord.Rows(name, offset, row)));
            return batch.isPresent();
        } catch (IllegalArgumentException e) {
            each.accept(unreadable(offset, key, value, String.valueOf(e.getMessage())));
            return true;
        }
    }

    private void readOwn(long offset, byte @Nullable [] key, byte[] value, Consumer<StreamRecord> each) {
        Part part = Part.of(value).orElse(null);
        if (part == null) {
            each.accept(message(offset, key, value));
            return;
        }
        Unfinished message = unfinished.get(part.message());
        if (part.index() != (message == null ? 0 : message.parts().size()) || part.index() >= part.count()) {
            each.accept(unreadable(offset, key, value, "it is a part of a message whose earlier parts are missing"));
            return;
        }
        message = unfinished.computeIfAbsent(part.message(), id -> new Unfinished(offset, new ArrayList<>()));
        message.parts().add(part.bytes());
        if (message.parts().size() == part.count()) {
            unfinished.remove(part.message());
            each.accept(message(offset, key, message.joined()));
        } else if (unfinished.size() > MOST_UNFINISHED) {
            Unfinished oldest = unfinished.values().iterator().next();
            unfinished.values().remove(oldest);
            each.accept(unreadable(
                    offset,
                    null,
                    oldest.joined(),
                    "the parts that began at offset " + oldest.offset() + " never ended"));
        }
    }

    private StreamRecord message(long offset, byte @Nullable [] key, byte[] value) {
        try {

            return new StreamRecord.Rows(name, offset, ChangeBatchFormat.read(value));
        } catch (IllegalArgumentException e) {
            return unreadable(offset, key, value, String.valueOf(e.getMessage()));
        }
    }

    private StreamRecord unreadable(long offset, byte @Nullable [] key, byte @Nullable [] value, String why) {
        return new StreamRecord.Unreadable(
                name, offset, UnreadableMessage.reject(topic, number, offset, key, value, why));
    }
}
