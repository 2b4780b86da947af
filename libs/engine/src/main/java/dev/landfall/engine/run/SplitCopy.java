package dev.landfall.engine.run;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowChecksum;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.engine.overlap.OverlapFilter;
import dev.landfall.engine.overlap.ScanOverlap;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.write.SplitPipeline;
import dev.landfall.transform.TransformedScan;
import dev.landfall.transform.Transformer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Joins the reader of one split to a {@link SplitPipeline}, and keeps the split's table informed. A runner passes each
 * batch from {@link #read} through {@link #process} and {@link #write}, and calls {@link #prepare} after the last one. One
 * thread uses it.
 */
public final class SplitCopy implements AutoCloseable {
    private final TableState table;
    private final SplitReader reader;
    private final @Nullable Transformer transformer;
    private final RowProcessor processor;
    private final SplitPipeline pipeline;
    private final @Nullable RowChecksum checksum;
    private final @Nullable OverlapFilter overlap;

    SplitCopy(SplitTask task, SplitPipeline.RejectListener listener) {
        Scan rows = task.plan().read();
        this.table = task.table();
        this.transformer = rows instanceof TransformedScan transformed ? transformed.transformer() : null;
        this.processor = task.plan().mapping().processor();
        this.checksum = task.plan().checksKeptSplits() ? RowChecksum.quick() : null;
        this.pipeline = new SplitPipeline(
                task.plan().table().openSplit(task.load(), task.split()),
                // The transforms run before the pipeline, and are part of processing.
                (stage, reject) -> listener.rejected(
                        transformer != null && stage == SplitPipeline.Stage.READ ? SplitPipeline.Stage.PROCESS : stage,
                        reject));
        ScanOverlap overlapping = task.plan().overlap();
        OverlapFilter filter = null;
        try {
            filter = overlapping == null ? null : overlapping.filter(task.split());
            this.overlap = filter;
            // The rate limit applies to what the source sends, before any filter has dropped rows.
            this.reader = table.pace(
                    rows instanceof TransformedScan transformed
                            ? transformed.openUntransformed(task.split())
                            : rows.open(task.split()));
        } catch (RuntimeException e) {
            Optional.ofNullable(filter).ifPresent(OverlapFilter::close);
            pipeline.close();
            throw e;
        }
        table.enter(TableProgress.Phase.COPYING);
    }

    /**
     * Returns the next rows, or null after the last.
     *
     * @throws LandfallException if the table has failed meanwhile, in this split or in another
     */
    public @Nullable RowBatch read() {
        LandfallException failure = table.failure();
        if (failure == null) {
            return reader.next();
        }
        if (failure.kind() == LandfallException.Kind.REJECT_LIMIT) {
            pipeline.giveUp();
            table.splitEnded(counts(), false);
        }
        throw failure;
    }

    /** Applies the user's transforms, and returns the good rows in the table's columns and types. */
    public RowBatch process(RowBatch batch) {
        RowBatch rows = transformer == null ? batch : transformer.apply(batch);
        table.countRead(rows);
        if (checksum != null) {
            checksum.add(rows);
        }
        return pipeline.process(overlap == null ? rows : overlap.newRows(rows), processor);
    }

    public void write(RowBatch rows) {
        pipeline.write(rows);
    }

    /** Makes the staged rows durable. Readers see them only when the whole table is published. */
    public void prepare() {
        if (overlap != null) {
            pipeline.remember(overlap);
        }
        table.splitEnded(pipeline.prepare(checksum == null ? 0 : checksum.value()), true);
    }

    public RowCounts counts() {
        return pipeline.counts();
    }

    @Override
    public void close() {
        try (pipeline;
                overlap) {
            reader.close();
        }
    }
}
