package dev.landfall.engine.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.connector.change.BatchHeader;
import dev.landfall.connector.change.ChangeBatch;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.schema.SourceName;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.messages.ChangeBatchFormat;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds what a change source has sent since its last commit. Beyond some megabytes, it spills to a temporary file that
 * disappears with the process.
 */
public final class TransactionBuffer implements AutoCloseable {
    private static final long HELD_BYTES = 24L << 20;
    private static final int OVERHEAD = 200;

    private record Spilled(SourceName source, String piece, long start, int length) {}

    private final Map<SourceName, BatchHeader> tables = new LinkedHashMap<>();
    private final Map<SourceName, List<StreamRecord.Rows>> held = new LinkedHashMap<>();
    private final List<Spilled> spilled = new ArrayList<>();
    private @Nullable RandomAccessFile file;
    private @Nullable ChangeBatch first;
    private boolean oneLoad = true;
    private long heldBytes;

    public void add(ChangeBatch changeBatch) {
        SourceName source = changeBatch.header().source();
        first = requireNonNullElse(first, changeBatch);
        oneLoad &= PendingMessages.joins(first, changeBatch);
        tables.putIfAbsent(source, changeBatch.header());
        held.computeIfAbsent(source, unused -> new ArrayList<>())
                .add(new StreamRecord.Rows(CheckpointedSink.PARTITION, 0, changeBatch));
        heldBytes += OVERHEAD + changeBatch.rows().retainedBytes();
        for (Reject reject : changeBatch.rows().rejects()) {
            heldBytes += OVERHEAD + reject.row().length();
        }
        if (heldBytes > HELD_BYTES) {
            spill();
        }
    }

    /** The first header of a table. */
    BatchHeader header(SourceName source) {
        return requireNonNull(tables.get(source));
    }

    /** The first header of each table. */
    Collection<BatchHeader> tables() {
        return tables.values();
    }

    /** Whether all rows are of one table and have the same header, so that they can be a single load. */
    boolean isOneLoad() {
        return oneLoad && first != null;
    }

    Stream<ChangeBatch> messages() {
        return Stream.concat(
                spilled.stream().map(pendingMessage -> ChangeBatchFormat.read(read(pendingMessage))),
                held.values().stream().flatMap(List::stream).map(StreamRecord.Rows::changeBatch));
    }

    /** Passes on every message in the form in which it is parked, keeping the order within each table. */
    void pendingMessages(BiConsumer<SourceName, OffsetStore.PendingMessage> each) {
        spilled.forEach(pendingMessage -> each.accept(
                pendingMessage.source(),
                new OffsetStore.PendingMessage(
                        CheckpointedSink.PARTITION, pendingMessage.piece(), read(pendingMessage))));
        heldPendingMessages(each);
    }

    private void heldPendingMessages(BiConsumer<SourceName, OffsetStore.PendingMessage> each) {
        held.forEach((source, messages) ->
                PendingMessages.of(messages, pendingMessage -> each.accept(source, pendingMessage)));
    }

    private void spill() {
        heldPendingMessages((source, pendingMessage) -> {
            try {
                RandomAccessFile out = open();
                long start = out.length();
                out.seek(start);
                out.write(pendingMessage.bytes());
                spilled.add(new Spilled(source, pendingMessage.piece(), start, pendingMessage.bytes().length));
            } catch (IOException e) {
                throw noRoom(e);
            }
        });
        held.clear();
        heldBytes = 0;
    }

    private RandomAccessFile open() throws IOException {
        if (file == null) {
            Path path = Files.createTempFile("landfall", ".rows");
            file = new RandomAccessFile(path.toFile(), "rw");
            Files.delete(path);
        }
        return file;
    }

    private byte[] read(Spilled pendingMessage) {
        try {
            byte[] bytes = new byte[pendingMessage.length()];
            open().seek(pendingMessage.start());
            open().readFully(bytes);
            return bytes;
        } catch (IOException e) {
            throw noRoom(e);
        }
    }

    private static LandfallException noRoom(IOException cause) {
        return new LandfallException(
                LandfallException.Kind.TRANSIENT,
                "Rows that wait for their commit cannot be kept in %s: %s. Make room there."
                        .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()),
                cause);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
