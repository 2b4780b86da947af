package dev.landfall.engine.overlap;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import tools.jackson.databind.json.JsonMapper;

/**
 * What the ledger remembers of the rows that a table has been given.
 *
 * <p>It has every row from the floor on, and every row whose cursor has no value. It also has a few of the newest rows
 * below the floor. Those show whether a source that reads from its first row again still has the same table.
 */
record LoadedRows(Header header, DigestTable digests) implements AutoCloseable {
    /** How many rows below the floor are kept. */
    static final int SAMPLE = 256;

    /** A part must fit in the smallest packet that a MySQL server is likely to be limited to. */
    private static final int DIGESTS_IN_PART = 4096;

    /** What the ordinals of a cursor count. */
    enum Order {
        NUMBER,
        TIME,
        NONE
    }

    /**
     * The ledger stores this as JSON, in the first part of each split.
     *
     * @param floor an ordinal; all rows below it have been loaded, or passed over, and are not remembered
     */
    record Header(DigestLayout layout, Order order, long floor) {
        static Header parse(byte[] json) {
            return JsonMapper.shared().readValue(json, Header.class);
        }
    }

    /** Hands the header and then the digests to the ledger, leaving out all but the newest of those below the floor. */
    void store(Consumer<byte[]> parts) {
        parts.accept(JsonMapper.shared().writeValueAsBytes(header));
        ByteBuffer part = ByteBuffer.allocate(DIGESTS_IN_PART * DigestTable.SLOT_BYTES);
        ObjLongConsumer<DigestEntry> write = (digest, count) -> {
            DigestTable.write(part, digest, count);
            if (!part.hasRemaining()) {
                parts.accept(part.array().clone());
                part.clear();
            }
        };
        digests.forEach((digest, count) -> {
            if (digest.ordinal() >= header.floor()) {
                write.accept(digest, count);
            }
        });
        newestBelow(header.floor()).forEach(digest -> write.accept(digest, digests.count(digest)));
        if (part.position() > 0) {
            parts.accept(Arrays.copyOf(part.array(), part.position()));
        }
    }

    Collection<DigestEntry> newestBelow(long ordinal) {
        Queue<DigestEntry> newest = new PriorityQueue<>(Comparator.comparingLong(DigestEntry::ordinal));
        digests.forEach((digest, count) -> {
            if (digest.ordinal() < ordinal && newest.add(digest) && newest.size() > SAMPLE) {
                newest.remove();
            }
        });
        return newest;
    }

    /** The same rows, known only by their keys and cursors, for comparison with rows of another layout. */
    LoadedRows approximate(DigestLayout other) {
        boolean keyed =
                !other.key().isEmpty() && other.key().equals(header.layout().key());
        DigestTable approximate = new DigestTable();
        digests.forEach((digest, count) -> approximate.add(keyed ? digest.byKeyAndCursor() : digest.byCursor(), count));
        return new LoadedRows(new Header(other, header.order(), header.floor()), approximate);
    }

    @Override
    public void close() {
        digests.close();
    }
}
