package dev.landfall.engine.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import java.security.MessageDigest;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A digest of rows and rejects, by which a poll can tell that a table has not changed. It does not depend on the order
 * of the rows or on how they were batched. Checkpoints store its value. Thread-safe.
 */
public final class RowDigest {
    /** The value for no rows. It is not zero, because a checkpoint that has no digest stores zero. */
    private static final long EMPTY = 1;

    private final AtomicLong sum = new AtomicLong(EMPTY);

    public void add(RowBatch batch) {
        MessageDigest sha = Digest.sha256();
        long hashes = 0;
        for (int row = 0; row < batch.size(); row++) {
            hashes += hash(sha, batch, row);
        }
        for (Reject reject : batch.rejects()) {
            hashes += hash(sha, reject);
        }
        sum.addAndGet(hashes);
    }

    public long value() {
        return sum.get();
    }

    public boolean isEmpty() {
        return value() == EMPTY;
    }

    static long hash(MessageDigest sha, RowBatch batch, int row) {
        sha.update(batch.data(), batch.offset(row), batch.offset(row + 1) - batch.offset(row));
        return Packed.getLong(sha.digest(), 0);
    }

    static long hash(MessageDigest sha, Reject reject) {
        return Packed.getLong(sha.digest(reject.row().getBytes(UTF_8)), 0);
    }
}
