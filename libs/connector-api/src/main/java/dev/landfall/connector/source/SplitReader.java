package dev.landfall.connector.source;

import dev.landfall.connector.row.RowBatch;
import org.jspecify.annotations.Nullable;

/** Streams one split, for one thread. Closing it early is quick, and reads no further. */
public interface SplitReader extends AutoCloseable {
    /** The next rows, or null after the last. */
    @Nullable
    RowBatch next();

    @Override
    default void close() {}
}
