package dev.landfall.writer;

import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database's bulk path into one table, within one transaction. Each attempt lands all of its rows, but for any that it has {@link #setAside}, or none. */
public interface BulkLoad {
    /**
     * Why an attempt's rows were refused, when the cause lies in their values.
     *
     * @param row which of them the server blames, from 0; a hint that may be missing or wrong
     * @param column the index of the column at fault, or -1
     */
    record Refusal(@Nullable Integer row, int column, String reason) {}

    void begin();

    /** Begins an attempt that sets no row aside. Nothing may have been written since the last one ended. */
    default void beginAlone() {
        begin();
    }

    /** Sends some of a batch's rows, without waiting for the server's word on them. */
    void send(RowBatch batch, int from, int to);

    /** Ends the attempt. After a refusal the transaction is as it was before {@link #begin}. */
    @Nullable
    Refusal end();

    /** The rows, from 0, that an attempt has left out in order to succeed. Each must now be refused alone. */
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
