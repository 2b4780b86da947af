package dev.landfall.cdc.mysql;

import org.jspecify.annotations.Nullable;

/**
 * Tells the helpers of a {@link BinlogReader} how far the log has been read. Positions are given by their
 * {@link BinlogPosition#order}.
 */
interface Progress {

    /** Returns the position before the transaction that is being read, or after the last one. */
    long order();

    /** Returns the position before the last transaction that had rows. */
    long lastRows();

    /** Returns the transactions that have been read, even in part, or null if the server does not number them. */
    @Nullable
    String begunGtids();
}
