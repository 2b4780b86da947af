package dev.landfall.writer;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.target.Committable;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.TransactionalTarget;
import dev.landfall.ledger.jdbc.LoadEntries;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes one split into a staging table through a {@link BulkLoad}. The split's rows, rejects and checkpoint commit in
 * one transaction.
 *
 * <p>Rows stream to the server, and are kept in memory until the server has accepted a segment of them. A refused
 * segment can therefore be sent again in parts, to find its bad rows and write the others.
 */
public final class StagingWriter implements TransactionalTarget.LedgerWriter {
    private static final int SEGMENT_BYTES = 4 * 1024 * 1024;

    private final Session session;
    private final BulkLoad bulk;
    private final LoadEntries ledger;
    private final int split;
    private final List<RowBatch> segment = new ArrayList<>();
    private final List<Reject> unstored = new ArrayList<>();
    private long heldBytes;
    private boolean committed;

    /** Takes a session that is in a transaction, and closes it in the end. */
    public StagingWriter(Session session, BulkLoad bulk, LoadEntries ledger, int split) {
        this.session = session;
        this.bulk = bulk;
        this.ledger = ledger;
        this.split = split;
    }

    @Override
    public List<Reject> write(RowBatch batch) {
        if (batch.size() > 0) {
            if (segment.isEmpty()) {
                bulk.begin();
            }
            segment.add(batch);
            heldBytes += batch.retainedBytes();
            bulk.send(batch, 0, batch.size());
        }
        return heldBytes >= SEGMENT_BYTES ? flush() : List.of();
    }

    @Override
    public List<Reject> flush() {
        List<Reject> refused = new ArrayList<>();
        if (!segment.isEmpty()) {
            BulkLoad.Refusal refusal = bulk.end();
            if (refusal == null) {
                rejectSetAside(0, refused);
            } else {
                isolate(refusal, refused);
            }
        }
        segment.clear();
        heldBytes = 0;
        storeRejects();
        return refused;
    }

    /**
     * Writes the good rows of a refused segment. The window narrows to a bad row, by the server's hint or else by
     * halves, and widens again after it. A row is rejected only once it has been refused alone.
     */
    private void isolate(BulkLoad.Refusal first, List<Reject> refused) {
        int total = segment.stream().mapToInt(RowBatch::size).sum();
        int start = 0;
        int window = total;
        int suspect = -1;
        int lastBad = -1;
        for (BulkLoad.Refusal refusal = first; ; refusal = attempt(start, start + window)) {
            if (refusal == null) {
                rejectSetAside(start, refused);
                start += window;
                window = start == suspect ? 1 : window * 2;
            } else if (window == 1) {
                reject(start, refusal, refused);
                window = start - lastBad;
                lastBad = start++;
            } else if (refusal.row() != null && refusal.row() < window) {
                suspect = start + refusal.row();
                window = Math.max(refusal.row(), 1);
            } else {
                window /= 2;
            }
            window = Math.min(window, total - start);
            if (window == 0) {
                return;
            }
        }
    }

    /** Follows an attempt that began at this row, and succeeded. */
    private void rejectSetAside(int start, List<Reject> refused) {
        for (int row : bulk.setAside()) {
            BulkLoad.Refusal refusal = attempt(start + row, start + row + 1);
            if (refusal == null) {
                // Only its refusal proves that this is the row that was left out.
                throw LandfallException.retryable(
                        "The target's checks refused a row and then took it, so its split must be written again.");
            }
            reject(start + row, refusal, refused);
        }
    }

    private void reject(int row, BulkLoad.Refusal refusal, List<Reject> refused) {
        forRows(row, row + 1, (batch, from, to) -> refused.add(bulk.reject(batch, from, refusal)));
    }

    private BulkLoad.@Nullable Refusal attempt(int start, int end) {
        if (end - start == 1) {
            bulk.beginAlone();
        } else {
            bulk.begin();
        }
        forRows(start, end, bulk::send);
        return bulk.end();
    }

    private interface Rows {
        void accept(RowBatch batch, int from, int to);
    }

    /** Visits a range of the segment's rows, batch by batch. */
    private void forRows(int start, int end, Rows action) {
        int first = 0;
        for (RowBatch batch : segment) {
            int from = Math.max(start - first, 0);
            int to = Math.min(end - first, batch.size());
            if (from < to) {
                action.accept(batch, from, to);
            }
            first += batch.size();
        }
    }

    @Override
    public void store(Reject reject) {
        unstored.add(reject);
        heldBytes += reject.size();
    }

    private void storeRejects() {
        ledger.rejects(session, split, unstored, false);
        unstored.clear();
    }

    @Override
    public void checkpoint(RowCounts counts, long checksum, Supplier<Committable> prepare) {
        storeRejects();
        ledger.checkpoint(session, split, counts, checksum);
        var unused = prepare.get();
    }

    @Override
    public Committable prepare() {
        session.commit();
        committed = true;
        return Committable.NONE;
    }

    @Override
    public void giveUp() {
        if (!segment.isEmpty()) {
            bulk.end();
        }
        storeRejects();
        ledger.barResume(session);
        session.commit();
        committed = true;
    }

    @Override
    public void close() {
        if (committed) {
            session.close();
        } else {
            session.discard();
        }
    }
}
