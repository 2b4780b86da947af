package dev.landfall.engine.report;

import dev.landfall.connector.schema.TablePath;

/** How far one table has come. */
public record TableProgress(TablePath target, Phase phase, long rowsRead, long estimatedRows) {
    public enum Phase {
        WAITING,
        COPYING,
        STAGED,
        PUBLISHING,
        DONE,
        FAILED
    }

    /** The best guess at the rows in all, which is exact once they have been read. */
    public long expectedRows() {
        return phase == Phase.WAITING || phase == Phase.COPYING ? Math.max(rowsRead, estimatedRows) : rowsRead;
    }
}
