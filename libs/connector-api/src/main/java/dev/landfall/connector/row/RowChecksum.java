package dev.landfall.connector.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.packed.Packed;
import java.security.MessageDigest;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/**
 * A checksum of rows and rejects that depends neither on their order nor on how they are divided into batches. It is the
 * sum of a hash of each. Both kinds of checksum are stored, so neither may change. Thread-safe.
 */
public final class RowChecksum {
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final Supplier<RowHasher> hashers;
    private final long empty;
    private final AtomicLong sum;

    /** Hashes single rows. Not thread-safe. */
    public abstract static class RowHasher {
        private RowHasher() {}

        abstract long hash(byte[] data, int offset, int length);

        public final long hash(RowBatch batch, int row) {
            return hash(batch.data(), batch.offset(row), batch.byteSize(row));
        }

        public final long hash(Reject reject) {
            byte[] text = reject.row().getBytes(UTF_8);
            return hash(text, 0, text.length);
        }
    }

    private RowChecksum(Supplier<RowHasher> hashers, long empty) {
        this.hashers = hashers;
        this.empty = empty;
        this.sum = new AtomicLong(empty);
    }

    /** One that is cheap enough for every row of a first load. The ledger stores it for each finished split. */
    public static RowChecksum quick() {
        return new RowChecksum(RowChecksum::quickHasher, 0);
    }

    /** One by which a poll can tell that a table has not changed. It starts at 1, since a checkpoint stores 0 for none. */
    public static RowChecksum strong() {
        return new RowChecksum(RowChecksum::strongHasher, 1);
    }

    /** Gives 64 bits of SHA-256, which are enough to tell one row from all others. */
    public static RowHasher strongHasher() {
        MessageDigest sha = Digest.sha256();
        return new RowHasher() {
            @Override
            long hash(byte[] data, int offset, int length) {
                sha.update(data, offset, length);
                return Packed.getLong(sha.digest(), 0);
            }
        };
    }

    /** A CRC is linear, so it is mixed before it is added. Otherwise changes to two rows could cancel out. */
    private static RowHasher quickHasher() {
        CRC32C crc = new CRC32C();
        return new RowHasher() {
            @Override
            long hash(byte[] data, int offset, int length) {
                crc.reset();
                crc.update(data, offset, length);
                long mixed = (crc.getValue() + 1) * ODD_MULTIPLIER;
                return (mixed ^ (mixed >>> 32)) * ODD_MULTIPLIER;
            }
        };
    }

    public void add(RowBatch batch) {
        RowHasher hasher = hashers.get();
        long hashes = 0;
        for (int row = 0; row < batch.size(); row++) {
            hashes += hasher.hash(batch, row);
        }
        for (Reject reject : batch.rejects()) {
            hashes += hasher.hash(reject);
        }
        sum.addAndGet(hashes);
    }

    public long value() {
        return sum.get();
    }

    public boolean isEmpty() {
        return value() == empty;
    }
}
