package dev.landfall.connector.target;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import java.util.List;

/** Stages the rows of one split. One thread uses it. Closing it before {@link #prepare} gives the split up. */
public interface SplitWriter extends AutoCloseable {
    /**
     * Takes rows that have the columns of {@link LoadSpec#staged}. A row whose own values the target cannot hold is a
     * reject, and any other problem is an exception.
     *
     * @return the rows that the target has refused since the last call, which may be of an earlier batch
     */
    List<Reject> write(RowBatch batch);

    /** Follows the last batch. It waits for the target's answer on all rows, and returns the remaining rejects. */
    default List<Reject> flush() {
        return List.of();
    }

    /** Makes the staged rows durable, though not yet visible, and returns what a commit in any process needs to find them. */
    Committable prepare();

    @Override
    default void close() {}
}
