package dev.landfall.parquet;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TableSchema;
import dev.landfall.formats.write.RowFileWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.format.ColumnChunk;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as a Parquet file, with Snappy. A row group has to be held in memory until it is complete, so the open
 * writers divide a fixed part of the heap among them, and each ends its row group when it has used its share.
 */
public final class ParquetRowWriter implements RowFileWriter {
    /** A decimal with more digits than this, or with no bounds, is written as text. */
    public static final int DECIMAL_PRECISION = StoredTypes.MAX_PRECISION;

    private static final long SHARED_BYTES = Runtime.getRuntime().maxMemory() / 12;
    private static final long MOST_GROUP_BYTES = 64 << 20;
    private static final long LEAST_GROUP_BYTES = 256 << 10;

    /** Readers give a row group to one thread, so even rows that compress to little are divided. */
    private static final int GROUP_ROWS = 500_000;

    private static final int PAGE_BYTES = 256 << 10;
    private static final int PAGE_ROWS = 20_000;
    private static final AtomicInteger OPEN = new AtomicInteger();

    private final RowShredder shredder;
    private final ChunkWriter[] leaves;
    private final int columns;
    private final ParquetOutput out;
    private ByteSink page = new ByteSink();
    private ByteSink scratch = new ByteSink();
    private int pageRows;
    private int groupRows;
    private boolean closed;

    /** Starts a file whose columns have their {@link #storedType stored types}. */
    public ParquetRowWriter(TableSchema schema, OutputStream out) {
        this.shredder = new RowShredder(schema);
        this.leaves = shredder.leaves();
        this.columns = schema.columns().size();
        this.out = new ParquetOutput(out);
        OPEN.incrementAndGet();
    }

    /**
     * The type that a column's values must have when they are written, and that they have when the file is read back.
     * PostgreSQL's arrays and composites become nested values, and its other native types become text.
     */
    public static DataType storedType(Column column) {
        return StoredTypes.of(column.type());
    }

    @Override
    public List<Reject> write(RowBatch rows) throws IOException {
        List<Reject> rejects = new ArrayList<>();
        for (RowCursor row = rows.cursor(); row.next(); ) {
            Reject reject = write(row);
            if (reject != null) {
                rejects.add(reject);
            }
        }
        endWhatIsFull();
        return rejects;
    }

    private @Nullable Reject write(RowCursor row) {
        int column = 0;
        try {
            for (; column < columns; column++) {
                shredder.write(row, column);
            }
        } catch (ValueEncoders.Unstorable e) {
            for (ChunkWriter leaf : leaves) {
                leaf.dropRow();
            }
            return row.reject(column, String.valueOf(e.getMessage()));
        }
        for (ChunkWriter leaf : leaves) {
            leaf.keepRow();
        }
        pageRows++;
        groupRows++;
        return null;
    }

    private void endWhatIsFull() throws IOException {
        long share = Math.max(LEAST_GROUP_BYTES, Math.min(MOST_GROUP_BYTES, SHARED_BYTES / OPEN.get()));
        long pageBytes = Math.min(PAGE_BYTES, share / 4 / leaves.length);
        long memory = 0;
        for (ChunkWriter leaf : leaves) {
            if (pageRows >= PAGE_ROWS || leaf.pendingBytes() >= pageBytes) {
                leaf.endPage(page, scratch);
            }
            memory += leaf.memory();
        }
        pageRows = pageRows >= PAGE_ROWS ? 0 : pageRows;
        if (memory >= share || groupRows >= GROUP_ROWS) {
            endRowGroup();
        }
    }

    private void endRowGroup() throws IOException {
        if (groupRows == 0) {
            return;
        }
        List<ColumnChunk> chunks = new ArrayList<>();
        for (ChunkWriter leaf : leaves) {
            leaf.endPage(page, scratch);
            chunks.add(leaf.writeChunk(out, scratch));
        }
        out.endRowGroup(chunks, groupRows);
        page = new ByteSink();
        scratch = new ByteSink();
        pageRows = 0;
        groupRows = 0;
    }

    @Override
    public long size() {
        long size = out.position();
        for (ChunkWriter leaf : leaves) {
            size += leaf.size();
        }
        return size;
    }

    @Override
    public void finish() throws IOException {
        endRowGroup();
        out.finish(shredder.footer());
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            OPEN.decrementAndGet();
            for (ChunkWriter leaf : leaves) {
                leaf.reset();
            }
        }
    }
}
