package dev.landfall.writer;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A database's bulk path into one table, within one transaction. PostgreSQL implements it with COPY, and MySQL with
 * LOAD DATA.
 *
 * <p>{@link StagingWriter} makes attempts, each of which is one {@link #begin}, any number of {@link #send} calls, and
 * one {@link #end}. An attempt either writes all of its rows, except those that it has {@linkplain #setAside set
 * aside}, or writes none.
 */
public interface BulkLoad {
    /**
     * Why an attempt's rows were refused, when the cause lies in their values.
     *
     * @param row the row that the server blames, counted from 0. This is a hint that may be missing or wrong.
     * @param column the index of the column at fault, or -1
     */
    record Refusal(@Nullable Integer row, int column, String reason) {}

    void begin();

    /** Begins an attempt that sets no row aside. Nothing may have been written since the last one ended. */
    default void beginAlone() {
        begin();
    }

    /** Sends some of a batch's rows, without waiting for the server's reply. */
    void send(RowBatch batch, int from, int to);

    /**
     * Ends the attempt, and returns null if it succeeded. After a refusal the transaction is as it was before
     * {@link #begin}.
     */
    @Nullable
    Refusal end();

    /**
     * Returns the rows, counted from 0, that an attempt left out in order to succeed. The caller must try each alone,
     * and have it refused.
     */
    default List<Integer> setAside() {
        return List.of();
    }

    /** Makes a reject of a row that was refused alone. */
    default Reject reject(RowBatch batch, int row, Refusal refusal) {
        int column = refusal.column();
        return batch.reject(
                row, column < 0 ? null : batch.schema().columns().get(column).name(), refusal.reason());
    }
}
