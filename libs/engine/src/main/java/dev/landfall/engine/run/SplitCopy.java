package dev.landfall.engine.run;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowChecksum;
import dev.landfall.connector.row.RowCounts;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.SplitReader;
import dev.landfall.engine.plan.RowProcessor;
import dev.landfall.engine.report.TableProgress;
import dev.landfall.engine.target.StagedSplit;
import dev.landfall.transform.TransformedScan;
import dev.landfall.transform.Transformer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The copy of one split, in one target transaction, on one thread. A runner loops over {@link #read}, {@link #process}
 * and {@link #write}, puts each reject to its policy and then to {@link #store}, and ends with {@link #flush} and
 * {@link #commit}, or with {@link #giveUp}.
 */
public final class SplitCopy implements AutoCloseable {
    private final TableState table;
    private final RowProcessor processor;
    private final StagedSplit writer;
    private final SplitReader reader;
    private final @Nullable Transformer transformer;
    private final @Nullable RowChecksum checksum;
    private long read;
    private long rejected;
    private long filtered;
    private long zeroDates;

    SplitCopy(SplitTask task) {
        this.table = task.table();
        this.processor = task.plan().mapping().processor();
        Scan rows = task.plan().read();
        this.transformer = rows instanceof TransformedScan transformed ? transformed.transformer() : null;
        this.checksum = task.plan().checksKeptSplits() ? new RowChecksum() : null;
        this.writer = task.plan().table().write(task.load(), task.split());
        try {
            this.reader = table.pace(
                    rows instanceof TransformedScan transformed
                            ? transformed.openUntransformed(task.split())
                            : rows.open(task.split()));
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
        table.enter(TableProgress.Phase.COPYING);
    }

    /** The next rows; or null after the last. */
    public @Nullable RowBatch read() {
        RowBatch batch = reader.next();
        if (batch != null) {
            read += batch.size() + batch.rejects().size();
            zeroDates += batch.zeroDates();
        }
        return batch;
    }

    /** The reader's rejects; but none where there are transforms, which they must go through first. */
    public List<Reject> unreadable(RowBatch batch) {
        return transformer == null ? processor.rejectsOf(batch) : List.of();
    }

    public RowProcessor.Processed process(RowBatch batch) {
        if (transformer == null) {
            countRead(batch);
            return processor.process(batch);
        }
        RowBatch transformed = transformer.apply(batch);
        filtered += transformed.filtered().total();
        countRead(transformed);
        RowProcessor.Processed processed = processor.process(transformed);
        return new RowProcessor.Processed(
                processed.rows(),
                Stream.concat(processor.rejectsOf(transformed).stream(), processed.rejects().stream())
                        .toList());
    }

    private void countRead(RowBatch batch) {
        table.countRead(batch);
        if (checksum != null) {
            checksum.add(batch);
        }
    }

    /** Returns the rows that the target has refused meanwhile. */
    public List<Reject> write(RowBatch batch) {
        return writer.write(batch).stream().map(Reject::byTarget).toList();
    }

    public List<Reject> flush() {
        return writer.flush().stream().map(Reject::byTarget).toList();
    }

    public void store(Reject reject) {
        rejected++;
        writer.store(reject);
    }

    public RowCounts counts() {
        return RowCounts.of(read, rejected, filtered, zeroDates);
    }

    public void commit() {
        writer.commit(counts(), checksum == null ? 0 : checksum.value());
        table.splitEnded(counts(), true);
    }

    /** Keeps the rejects found so far, for a table that has too many. */
    public void giveUp() {
        writer.giveUp();
        table.splitEnded(counts(), false);
    }

    @Override
    public void close() {
        try (writer) {
            reader.close();
        }
    }
}
