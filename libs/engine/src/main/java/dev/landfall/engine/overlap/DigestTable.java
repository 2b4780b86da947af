package dev.landfall.engine.overlap;

import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A multiset of digests, in a hash table with linear probing. A large table lies in a mapped temporary file, so that
 * it takes no heap. Any number of threads may read it while none writes.
 */
final class DigestTable implements AutoCloseable {
    /** A slot has the four numbers of a {@link DigestEntry}, and then its count, which is 0 in a free slot. */
    static final int SLOT_BYTES = 5 * Long.BYTES;

    private static final int HIGH = Long.BYTES;
    private static final int LOW = 2 * Long.BYTES;
    private static final int ORDINAL = 3 * Long.BYTES;
    private static final int COUNT = 4 * Long.BYTES;

    private static final int FIRST_SLOTS = 1 << 8;
    private static final int MOST_SLOTS_IN_HEAP = 1 << 15;

    /** One mapping cannot be larger than 2 GB. */
    private static final int SLOTS_IN_SEGMENT = 1 << 24;

    /**
     * Each table orders its slots in its own way. Otherwise a small table that is filled from a larger one would get
     * long runs of neighbours.
     */
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private List<ByteBuffer> segments = List.of(ByteBuffer.allocate(FIRST_SLOTS * SLOT_BYTES));
    private @Nullable RandomAccessFile file;
    private long slots = FIRST_SLOTS;
    private long size;

    boolean isEmpty() {
        return size == 0;
    }

    long count(DigestEntry digest) {
        return get(find(digest, true), COUNT);
    }

    /** Whether any version of a row is here. */
    boolean hasKeyOf(DigestEntry digest) {
        return get(find(digest, false), COUNT) > 0;
    }

    /** Adds copies of a digest, and returns how many there are then. */
    long add(DigestEntry digest, long copies) {
        long slot = find(digest, true);
        long count = get(slot, COUNT) + copies;
        set(slot, digest, count);
        return count;
    }

    /** Puts a digest in the place of the one that has its key, if there is one. */
    void put(DigestEntry digest) {
        set(find(digest, false), digest, 1);
    }

    void forEach(ObjLongConsumer<DigestEntry> action) {
        for (ByteBuffer segment : segments) {
            read(segment, action);
        }
    }

    /** Hands over the digests in some slots, with their counts. The ledger stores digests in the same form. */
    static void read(ByteBuffer slots, ObjLongConsumer<DigestEntry> action) {
        for (int at = 0; at < slots.limit(); at += SLOT_BYTES) {
            long count = slots.getLong(at + COUNT);
            if (count > 0) {
                action.accept(
                        new DigestEntry(
                                slots.getLong(at),
                                slots.getLong(at + HIGH),
                                slots.getLong(at + LOW),
                                slots.getLong(at + ORDINAL)),
                        count);
            }
        }
    }

    /** Fills the slot at a buffer's position, and moves past it. */
    static void write(ByteBuffer slots, DigestEntry digest, long count) {
        slots.putLong(digest.key())
                .putLong(digest.high())
                .putLong(digest.low())
                .putLong(digest.ordinal())
                .putLong(count);
    }

    /** The slot that has the digest, or the free one where it belongs. */
    private long find(DigestEntry digest, boolean exactly) {
        long mixed = digest.key() * multiplier;
        long slot = ((mixed ^ (mixed >>> Integer.SIZE)) * multiplier) >>> Long.numberOfLeadingZeros(slots - 1);
        while (get(slot, COUNT) > 0
                && !(get(slot, 0) == digest.key()
                        && (!exactly || (get(slot, HIGH) == digest.high() && get(slot, LOW) == digest.low())))) {
            slot = (slot + 1) & (slots - 1);
        }
        return slot;
    }

    private long get(long slot, int field) {
        return segment(slot).getLong(offset(slot) + field);
    }

    private void set(long slot, DigestEntry digest, long count) {
        size += get(slot, COUNT) == 0 ? 1 : 0;
        write(segment(slot).position(offset(slot)), digest, count);
        if (size > slots / 4 * 3) {
            grow();
        }
    }

    private ByteBuffer segment(long slot) {
        return segments.get((int) (slot / SLOTS_IN_SEGMENT));
    }

    private static int offset(long slot) {
        return (int) (slot % SLOTS_IN_SEGMENT) * SLOT_BYTES;
    }

    private void grow() {
        List<ByteBuffer> smaller = segments;
        RandomAccessFile smallerFile = file;
        long doubled = 2 * slots;
        segments =
                doubled <= MOST_SLOTS_IN_HEAP ? List.of(ByteBuffer.allocate((int) doubled * SLOT_BYTES)) : map(doubled);
        slots = doubled;
        size = 0;
        smaller.forEach(segment -> read(segment, this::add));
        discard(smallerFile);
    }

    private List<ByteBuffer> map(long count) {
        RandomAccessFile larger = null;
        try {
            Path path = Files.createTempFile("landfall", ".digests");
            larger = new RandomAccessFile(path.toFile(), "rw");
            Files.delete(path);
            // A full disk must show now. In a file with holes it would be a memory fault later.
            byte[] zeros = new byte[MOST_SLOTS_IN_HEAP];
            for (long written = 0; written < count * SLOT_BYTES; written += zeros.length) {
                larger.write(zeros);
            }
            List<ByteBuffer> mapped = new ArrayList<>();
            long bytes = Math.min(count, SLOTS_IN_SEGMENT) * SLOT_BYTES;
            for (long at = 0; at < count * SLOT_BYTES; at += bytes) {
                mapped.add(larger.getChannel().map(FileChannel.MapMode.READ_WRITE, at, bytes));
            }
            file = larger;
            return mapped;
        } catch (IOException e) {
            discard(larger);
            throw new LandfallException(
                    LandfallException.Kind.TRANSIENT,
                    "The digests of the rows that a cursor reads again cannot be kept in %s: %s. Make room there."
                            .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()),
                    e);
        }
    }

    /** A mapping lasts until it is collected as garbage, so the file is emptied to give its room back at once. */
    private static void discard(@Nullable RandomAccessFile unused) {
        if (unused != null) {
            try (unused) {
                unused.setLength(0);
            } catch (IOException e) {
                // The room comes back when the mapping is collected.
            }
        }
    }

    @Override
    public void close() {
        segments = List.of();
        discard(file);
        file = null;
    }
}
