package dev.landfall.engine.write;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.engine.overlap.OverlapFilter;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.UnfinishedLoad;
import java.util.List;

/**
 * A load of a single split, for a caller that has the rows in hand: a stream, a replay or a repair. One thread uses it.
 * Such a load is never resumed, so closing it unpublished removes it and leaves the table as it was.
 */
public final class BatchWriter implements AutoCloseable {
    public static final Split ONLY_SPLIT = new Split(1, "", "all rows");

    private final StagedLoad load;
    private final SplitPipeline pipeline;
    private long deletes;
    private boolean published;

    /** Begins a load of a table that the run has claimed. An unfinished load of the table is abandoned, since its rows are older. */
    public BatchWriter(ManagedTarget target, Run run, ManagedLoad table, Purpose purpose) {
        table.check();
        TablePath path = table.staged().path();
        abandonUnfinished(target, run, path);
        Load entry = run.begin(path, purpose, "", new SplitPlan(List.of(ONLY_SPLIT), false, 0));
        table.begin(entry);
        this.load = new StagedLoad(target, run, table, entry);
        this.pipeline = new SplitPipeline(table.openSplit(entry, ONLY_SPLIT), SplitPipeline.RejectListener.NONE);
    }

    private static void abandonUnfinished(ManagedTarget target, Run run, TablePath table) {
        UnfinishedLoad unfinished = target.ledger().table(table).unfinished();
        if (unfinished != null) {
            StagedLoad.abandon(target, run, unfinished.commitId());
        }
    }

    public StagedLoad load() {
        return load;
    }

    /** Writes a batch of a source's rows, and stores its rejects. */
    public void write(RowBatch batch, RowProcessor processor) {
        RowBatch rows = pipeline.process(batch, processor);
        countDeletes(rows);
        pipeline.write(rows);
    }

    /** Writes rows that have the table's {@linkplain ManagedLoad#staged staged columns} already. */
    public void write(RowBatch batch) {
        pipeline.write(pipeline.accept(batch));
    }

    /** Stores a row that could not be put in a batch. */
    public void reject(Reject reject) {
        pipeline.reject(reject);
    }

    private void countDeletes(RowBatch rows) {
        if (load.table().staged().column(ControlColumns.DELETE.name()).isPresent()) {
            for (int row = 0; row < rows.size(); row++) {
                deletes += rows.isDelete(row) ? 1 : 0;
            }
        }
    }

    /** How many of the source's rows so far are deletes. */
    public long deletes() {
        return deletes;
    }

    /** See {@link SplitPipeline#remember}. */
    public void remember(OverlapFilter filter) {
        pipeline.remember(filter);
    }

    /** Ends the writing, and returns the counts of the rows that were staged. */
    public RowCounts finish() {
        RowCounts staged = pipeline.prepare(0);
        pipeline.close();
        return staged;
    }

    /** Publishes a load that has been {@linkplain #finish finished}, as {@link StagedLoad#publish} describes. */
    public CommitResult publish(TableSchema rows, RowLimit rejectLimit, ShrinkGuard guard, Runnable beforeCommit) {
        CommitResult result = load.publish(rows, pipeline.counts(), rejectLimit, guard, beforeCommit);
        published = result.published();
        return result;
    }

    /**
     * Ends the writing and publishes the load, however many rows were rejected.
     *
     * @param rows the staged columns, under the names by which rejects know them
     */
    public RowCounts publish(TableSchema rows) {
        finish();
        return publish(rows, RowLimit.ANY, ShrinkGuard.none(load.entry().target()), () -> {})
                .counts();
    }

    @Override
    public void close() {
        pipeline.close();
        if (!published) {
            abandonUnfinished(load.target(), load.run(), load.entry().target());
        }
    }
}
