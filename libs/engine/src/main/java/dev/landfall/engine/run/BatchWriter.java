package dev.landfall.engine.run;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.row.RowLimit;
import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.connector.source.Split;
import dev.landfall.connector.source.SplitPlan;
import dev.landfall.connector.target.CommitId;
import dev.landfall.connector.target.CommitResult;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.report.RejectSummary;
import dev.landfall.engine.target.ManagedLoad;
import dev.landfall.engine.target.ManagedTarget;
import dev.landfall.engine.target.StagedSplit;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import dev.landfall.ledger.Run;
import dev.landfall.ledger.UnfinishedLoad;
import java.util.List;

/**
 * Puts some rows of a loaded table right, through the same staging and publishing as a sync, and changes neither its
 * model nor its cursor. For one thread. Closing it unpublished leaves the table as it was.
 */
public final class BatchWriter implements AutoCloseable {
    private static final Split ONLY_SPLIT = new Split(1, "", "the mended rows");

    private final ManagedTarget target;
    private final Run run;
    private final ManagedLoad table;
    private final Load load;
    private final StagedSplit writer;
    private long read;
    private long rejected;
    private long filtered;
    private long zeroDates;
    private long deletes;
    private boolean published;

    /**
     * Starts on a table that the run has claimed. An interrupted load of it is given up, since its rows are older.
     *
     * @param table from {@link ManagedTarget#newLoad}, with no changes
     */
    public BatchWriter(ManagedTarget target, Run run, ManagedLoad table, Purpose purpose) {
        table.check();
        TablePath path = table.staged().path();
        this.target = target;
        this.run = run;
        this.table = table;
        UnfinishedLoad unfinished = target.ledger().table(path).unfinished();
        if (unfinished != null) {
            abandon(target, run, unfinished.commitId());
        }
        this.load = run.begin(path, purpose, "", new SplitPlan(List.of(ONLY_SPLIT), false, 0));
        table.stage(load);
        this.writer = table.write(load, ONLY_SPLIT);
    }

    static void abandon(ManagedTarget target, Run run, CommitId id) {
        discard(target, run, id);
        run.forget(id.table(), id.number());
    }

    /** However long this process freezes between the two steps, no successor is filling the table that it drops. */
    static void discard(ManagedTarget target, Run run, CommitId id) {
        run.barResume(id.table(), id.number());
        target.abort(id);
    }

    /** Takes rows in the table's {@link ManagedLoad#staged} types, and the batch's own rejects. */
    public void write(RowBatch batch) {
        read += batch.size();
        batch.rejects().forEach(this::reject);
        writer.write(batch).forEach(refused -> store(refused.byTarget()));
    }

    /** Takes a source's rows and rejects. */
    public void write(RowBatch batch, RowProcessor processor) {
        RowProcessor.Processed processed = processor.process(batch);
        read += batch.read();
        filtered += batch.filtered().total();
        zeroDates += batch.zeroDates();
        processor.rejectsOf(batch).forEach(this::store);
        processed.rejects().forEach(this::store);
        countDeletes(processed.rows());
        writer.write(processed.rows()).forEach(refused -> store(refused.byTarget()));
    }

    /** A change's last value is a boolean, of one byte, that tells a delete. */
    private void countDeletes(RowBatch rows) {
        if (table.staged().column(ControlColumns.DELETE.name()).isPresent()) {
            for (int row = 0; row < rows.size(); row++) {
                deletes += rows.data()[rows.offset(row + 1) - 1] == 0 ? 0 : 1;
            }
        }
    }

    /** How many of the source's rows so far are deletes. */
    public long deletes() {
        return deletes;
    }

    /** A few of its rejects, once it has been {@link #staged}. */
    public List<RejectSummary> firstRejects() {
        return RejectSummary.of(target.ledger().monitoring().firstRejects(load.id(), RejectSummary.SHOWN));
    }

    /** Takes a row that could not be made ready. */
    public void reject(Reject reject) {
        read++;
        store(reject);
    }

    private void store(Reject reject) {
        rejected++;
        writer.store(reject);
    }

    /**
     * Publishes, whatever was rejected; those rows become new rejects.
     *
     * @param rows the staged columns, under the names by which rejects know them
     */
    public RowCounts publish(TableSchema rows) {
        return publish(rows, staged(), RowLimit.ANY).counts();
    }

    /** Ends the writing, and counts the rows that were staged. */
    public RowCounts staged() {
        writer.flush().forEach(refused -> store(refused.byTarget()));
        RowCounts staged = RowCounts.of(read, rejected, filtered, zeroDates);
        writer.commit(staged, 0);
        writer.close();
        return staged;
    }

    /** Publishes what has been {@link #staged}, unless it has more rejects than the limit. */
    public CommitResult publish(TableSchema rows, RowCounts staged, RowLimit limit) {
        CommitResult publication = table.publish(load, rows, staged, limit);
        published = publication.published();
        return publication;
    }

    /** Ends the load unpublished, and keeps its rejects for the user to see. */
    public void fail(RowCounts counts, LandfallException failure) {
        discard(target, run, load.commitId());
        run.fail(load.target(), load.purpose(), load, counts, failure);
    }

    @Override
    public void close() {
        writer.close();
        if (!published) {
            UnfinishedLoad unfinished = target.ledger().table(load.target()).unfinished();
            if (unfinished != null) {
                abandon(target, run, unfinished.commitId());
            }
        }
    }
}
