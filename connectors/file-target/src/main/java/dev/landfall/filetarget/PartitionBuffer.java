package dev.landfall.filetarget;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.connection.Home;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.TableSchema;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a split's rows by their partition, so that one file is open at a time however many partitions there are. Rows
 * wait in memory, and beyond a few megabytes in a temporary file. Those of one partition keep their order. For one thread.
 */
final class PartitionBuffer implements AutoCloseable {
    private static final long MEMORY_BYTES = 8 << 20;
    private static final long DISK_BYTES = 1 << 30;

    /** About what it takes to remember one row in memory, or one batch on the disk. */
    private static final int ENTRY_BYTES = 40;

    private record HeldRow(RowCursor cursor, int row, long position) {}

    /** @param spilled where each of the partition's earlier batches starts in the temporary file */
    private record Partition(List<Long> spilled, ArrayList<HeldRow> held) {}

    private final BiConsumer<RollingFiles.Group, RowBatch> out;
    private final long memoryLimit;
    private final Map<RollingFiles.Group, Partition> partitions = new LinkedHashMap<>();
    private @Nullable TableSchema schema;
    private @Nullable FileChannel disk;
    private long heldBytes;
    private long spilledBatches;

    /** @param out is given all rows of one partition before any of the next */
    PartitionBuffer(BiConsumer<RollingFiles.Group, RowBatch> out) {
        this(out, MEMORY_BYTES);
    }

    PartitionBuffer(BiConsumer<RollingFiles.Group, RowBatch> out, long memoryLimit) {
        this.out = out;
        this.memoryLimit = memoryLimit;
    }

    /** @param groups gives the current row's partition, or null to leave the row out */
    void add(RowBatch batch, Function<RowCursor, RollingFiles.@Nullable Group> groups) {
        schema = batch.schema();
        for (RowCursor row = batch.cursor(); row.next(); ) {
            RollingFiles.Group group = groups.apply(row);
            if (group != null) {
                partitions
                        .computeIfAbsent(group, key -> new Partition(new ArrayList<>(), new ArrayList<>()))
                        .held()
                        .add(new HeldRow(row, row.row(), batch.position(row.row())));
            }
        }
        heldBytes += batch.retainedBytes() + (long) batch.size() * ENTRY_BYTES;
        if (heldBytes >= memoryLimit) {
            try {
                spill();
            } catch (IOException e) {
                throw failure(e);
            }
        }
    }

    private void spill() throws IOException {
        FileChannel file = disk != null ? disk : openDisk();
        if (file.size() >= DISK_BYTES || spilledBatches * ENTRY_BYTES >= MEMORY_BYTES) {
            drain();
            return;
        }
        DataOutputStream bytes =
                new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16));
        long start = file.size();
        RowBatchBuilder builder = new RowBatchBuilder(requireNonNull(schema));
        for (Partition partition : partitions.values()) {
            for (RowBatch rows : takeHeld(partition, builder)) {
                partition.spilled().add(start + bytes.size());
                spilledBatches++;
                RowSpool.write(rows, bytes);
            }
        }
        bytes.flush();
        heldBytes = 0;
    }

    /** The file has no name once it is open, so that not even a kill leaves it behind. */
    private FileChannel openDisk() throws IOException {
        Path path = Home.path().resolve("exports").resolve(UUID.randomUUID() + ".spool");
        Home.makeFolderOf(path);
        FileChannel file = FileChannel.open(
                path,
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        disk = file;
        return file;
    }

    private static List<RowBatch> takeHeld(Partition partition, RowBatchBuilder builder) {
        List<RowBatch> batches = new ArrayList<>();
        for (HeldRow held : partition.held()) {
            RowSpool.copy(held.cursor().moveTo(held.row()), held.position(), builder);
            if (builder.isFull()) {
                batches.add(builder.build());
            }
        }
        if (!builder.isEmpty()) {
            batches.add(builder.buildSmall());
        }
        partition.held().clear();
        partition.held().trimToSize();
        return batches;
    }

    /** Hands on all rows so far. */
    void drain() {
        if (schema == null) {
            return;
        }
        RowBatchBuilder builder = new RowBatchBuilder(schema);
        try {
            for (Map.Entry<RollingFiles.Group, Partition> partition : partitions.entrySet()) {
                for (long start : partition.getValue().spilled()) {
                    InputStream bytes =
                            Channels.newInputStream(requireNonNull(disk).position(start));
                    out.accept(partition.getKey(), RowSpool.read(schema, new DataInputStream(bytes)));
                }
                takeHeld(partition.getValue(), builder).forEach(rows -> out.accept(partition.getKey(), rows));
            }
            if (disk != null) {
                disk.truncate(0);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        partitions.clear();
        heldBytes = 0;
        spilledBatches = 0;
    }

    private static LandfallException failure(IOException cause) {
        return new LandfallException(
                LandfallException.Kind.FAILED,
                "Cannot sort rows by their partition in %s (%s). Check that LANDFALL_HOME has room."
                        .formatted(Home.path(), cause.getMessage()),
                cause);
    }

    @Override
    public void close() {
        try {
            if (disk != null) {
                disk.close();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
