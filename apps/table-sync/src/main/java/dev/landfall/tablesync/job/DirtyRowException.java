package dev.landfall.tablesync.job;

import dev.landfall.connector.row.Reject;

/** A row's own values keep it from landing. It is shown to the skip policy rather than thrown. */
final class DirtyRowException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    DirtyRowException(Reject reject) {
        super(reject.reason(), null, false, false);
    }
}
