package dev.landfall.connector.source;

import dev.landfall.connector.row.RowBatch;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the rows of one split, on one thread. Closing it early must be quick, and must not read the remaining rows. */
public interface SplitReader extends AutoCloseable {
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
