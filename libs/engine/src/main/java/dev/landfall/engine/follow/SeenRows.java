package dev.landfall.engine.follow;

import dev.landfall.connector.row.Filtered;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.row.RowChecksum;
import java.util.HashMap;
import java.util.Map;

/**
 * Remembers the rows of one poll by their hashes. Successive polls by a cursor overlap, so an idle table would
 * otherwise send the same rows again and again. Rows beyond a limit are not remembered, and always count as new.
 */
final class SeenRows {
    private static final int MOST = 100_000;

    private final Map<Long, Integer> copies = new HashMap<>();
    private final RowChecksum.RowHasher hasher = RowChecksum.strongHasher();

    /** Remembers a batch, and returns the part of it that an earlier poll did not have. */
    synchronized RowBatch add(RowBatch batch, SeenRows earlier) {
        if (copies.size() >= MOST) {
            return batch;
        }
        RowBatchBuilder news = new RowBatchBuilder(batch.schema());
        int deleting = 0;
        for (int row = 0; row < batch.size(); row++) {

            if (isNew(hasher.hash(batch, row), earlier)) {
                news.addRow(batch, row);
                // Where filtered rows have become deletes, each row ends in the mark that tells.
                deleting += batch.filtered().deleting() > 0 && batch.isDelete(row) ? 1 : 0;
            }
        }
        for (Reject reject : batch.rejects()) {
            if (isNew(hasher.hash(reject), earlier)) {
                news.rejectRow(reject);
            }
        }
        RowBatch fresh = news.build().withCounts(0, new Filtered(0, deleting));
        return fresh.size() == batch.size()
                        && fresh.rejects().size() == batch.rejects().size()
                ? batch
                : fresh;
    }

    private boolean isNew(long hash, SeenRows earlier) {
        return copies.merge(hash, 1, Integer::sum) > earlier.copies.getOrDefault(hash, 0);
    }
}
