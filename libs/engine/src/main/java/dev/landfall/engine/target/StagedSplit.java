package dev.landfall.engine.target;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.target.SplitWriter;
import dev.landfall.ledger.SplitLog;
import java.util.List;

/**
 * One split on its way into a target: the connector's writer, and the ledger's entries beside it. One thread uses it.
 * Closing it before {@link #prepare} or {@link #giveUp} leaves no entry.
 */
public final class StagedSplit implements AutoCloseable {
    private final SplitWriter writer;
    private final SplitLog log;

    StagedSplit(SplitWriter writer, SplitLog log) {
        this.writer = writer;
        this.log = log;
    }

    /** See {@link SplitWriter#write}. */
    public List<Reject> write(RowBatch batch) {
        return writer.write(batch);
    }

    /** See {@link SplitWriter#flush}. */
    public List<Reject> flush() {
        return writer.flush();
    }

    /** See {@link SplitLog#store}. */
    public void store(Reject reject) {
        log.store(reject);
    }

    /** See {@link SplitLog#remember}. */
    public void remember(byte[] part) {
        log.remember(part);
    }

    /** Ends the first phase of the commit for this split. It follows a {@link #flush}. */
    public void prepare(RowCounts counts, long checksum) {
        log.checkpoint(counts, checksum, writer::prepare);
    }

    /** See {@link SplitLog#giveUp}. */
    public void giveUp() {
        log.giveUp();
    }

    @Override
    public void close() {
        try (log) {
            writer.close();
        }
    }
}
