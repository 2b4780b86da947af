package dev.landfall.tablesync.step;

import dev.landfall.connector.row.Reject;

/** Stands for a row that cannot be loaded because of its own values. It is passed to the skip policy, and is never thrown. */
final class DirtyRowException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    DirtyRowException(Reject reject) {
        super(reject.reason(), null, false, false);
    }
}
