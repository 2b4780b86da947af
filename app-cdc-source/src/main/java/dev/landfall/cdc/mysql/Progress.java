package dev.landfall.cdc.mysql;

import org.jspecify.annotations.Nullable;

/** How far a log has been read. Places are given by their {@link BinlogPosition#order}. */
interface Progress {

    /** The place before the transaction that is being read, or after the last. */
    long order();

    /** The place before the last transaction that had rows. */
    long lastRows();

    /** The transactions that have been read, even in part; null if the server does not number them. */
    @Nullable
    String begunGtids();
}
