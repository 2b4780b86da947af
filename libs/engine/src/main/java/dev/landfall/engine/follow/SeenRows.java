package dev.landfall.engine.follow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.packed.Packed;
import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;

/** The rows of one poll, by their hashes. Polls overlap, and knowing the last one's rows keeps an idle table silent. */
final class SeenRows {
    private static final int MOST = 100_000;

    private final Map<Long, Integer> copies = new HashMap<>();
    private final MessageDigest sha = Digest.sha256();
    private final boolean digestsAll;
    private long digest = 1;

    /** Past a limit rows are not remembered, and not even hashed unless all must be. */
    SeenRows(boolean digestsAll) {
        this.digestsAll = digestsAll;
    }

    /** The same for the same rows in any order. */
    synchronized long digest() {
        return digest;
    }

    /** Notes a batch, and returns what of it an earlier poll did not have. */
    synchronized RowBatch add(RowBatch batch, SeenRows earlier) {
        if (!digestsAll && copies.size() >= MOST) {
            return batch;
        }
        RowBatchBuilder news = new RowBatchBuilder(batch.schema());
        int deleting = 0;
        for (int row = 0; row < batch.size(); row++) {
            int from = batch.offset(row);
            int length = batch.offset(row + 1) - from;
            sha.update(batch.data(), from, length);
            if (isNew(earlier)) {
                news.addRow(batch.data(), from, length);
                // Where filtered rows have become deletes, each row ends in the mark that tells.
                deleting += batch.filtered().deleting() > 0 && batch.data()[from + length - 1] == 1 ? 1 : 0;
            }
        }
        for (Reject reject : batch.rejects()) {
            sha.update(reject.row().getBytes(UTF_8));
            if (isNew(earlier)) {
                news.rejectRow(reject);
            }
        }
        RowBatch fresh = news.build().withCounts(0, new Filtered(0, deleting));
        return fresh.size() == batch.size()
                        && fresh.rejects().size() == batch.rejects().size()
                ? batch
                : fresh;
    }

    private boolean isNew(SeenRows earlier) {
        long hash = Packed.getLong(sha.digest(), 0);
        digest += hash;
        return digestsAll || copies.merge(hash, 1, Integer::sum) > earlier.copies.getOrDefault(hash, 0);
    }
}
