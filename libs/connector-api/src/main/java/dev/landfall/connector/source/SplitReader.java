package dev.landfall.connector.source;

import dev.landfall.connector.row.RowBatch;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.TableSchema;
import java.util.Iterator;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one split, on one thread. Closing it early must be quick, and must not read the remaining rows. */
public interface SplitReader extends AutoCloseable {
    /**
     * A reader that makes a row of each record of a stream, and closes the stream when it is closed.
     *
     * @param putValues puts a record's values into the builder, one for each column in order
     */
    static <R> SplitReader of(TableSchema schema, Stream<R> records, BiConsumer<R, RowBatchBuilder> putValues) {
        Iterator<R> left = records.iterator();
        RowBatchBuilder rows = new RowBatchBuilder(schema);
        return new SplitReader() {
            @Override
            public @Nullable RowBatch next() {
                while (!rows.isFull() && left.hasNext()) {
                    rows.beginRow();
                    putValues.accept(left.next(), rows);
                    rows.endRow();
                }
                return rows.isEmpty() ? null : rows.build();
            }

            @Override
            public void close() {
                records.close();
            }
        };
    }

    /** Returns the next batch of rows, or null after the last. */
    @Nullable
    RowBatch next();

    @Override
    default void close() {}

    /** Passes all the remaining batches to an action, and then closes this reader. */
    default void drain(Consumer<RowBatch> action) {
        try (SplitReader reader = this) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                action.accept(batch);
            }
        }
    }
}
