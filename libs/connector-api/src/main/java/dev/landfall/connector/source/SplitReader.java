package dev.landfall.connector.source;

import dev.landfall.connector.row.RowBatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams one split, for one thread. Closing it early is quick, and reads no further. */
public interface SplitReader extends AutoCloseable {
    /** The next rows, or null after the last. */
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
