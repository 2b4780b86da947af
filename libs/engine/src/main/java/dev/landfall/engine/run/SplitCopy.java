package dev.landfall.engine.run;

import dev.landfall.core.row.Reject;
import dev.landfall.core.row.RowBatch;
import dev.landfall.core.row.RowCounts;
import dev.landfall.core.source.SplitReader;
import dev.landfall.core.target.SplitWriter;
import dev.landfall.engine.plan.RowProcessor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The copy of one split, in one target transaction, on one thread. A runner loops over {@link #read}, {@link #process}
 * and {@link #write}, puts each reject to its policy and then to {@link #store}, and ends with {@link #flush} and
 * {@link #commit}, or with {@link #giveUp}.
 */
public final class SplitCopy implements AutoCloseable {
    private final TableRun table;
    private final RowProcessor processor;
    private final SplitWriter writer;
    private final SplitReader reader;
    private long read;
    private long rejected;
    private long zeroDates;

    SplitCopy(SplitTask task) {
        this.table = task.table();
        this.processor = task.plan().mapping().processor();
        this.writer = task.plan().table().write(task.load(), task.split());
        try {
            this.reader = task.plan().read().open(task.split());
        } catch (RuntimeException e) {
            writer.close();
            throw e;
        }
        table.splitStarted();
    }

    /** The next rows, with the reader's rejects; or null after the last. */
    public @Nullable RowBatch read() {
        RowBatch batch = reader.next();
        if (batch != null) {
            read += batch.size() + batch.rejects().size();
            zeroDates += batch.zeroDates();
            table.countRead(batch);
        }
        return batch;
    }

    public RowProcessor.Processed process(RowBatch batch) {
        return processor.process(batch);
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
        return new RowCounts(read, read - rejected, rejected, 0, zeroDates);
    }

    public void commit() {
        writer.commit(counts());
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
