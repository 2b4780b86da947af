package dev.landfall.connector.source;

/**
 * The rows that may be new or changed since a position. Successive reads overlap rather than leave a gap, so a row can
 * come twice; one whose cursor is NULL comes every time.
 */
public interface CursorScan extends Scan {
    /**
     * Where the next read starts, in the source's own format. It holds only once every row of this read has landed,
     * and only if no split of this source was opened before this read was made.
     */
    String position();

    /** Deletes from the source rows that this ordered read certainly saw, once they have landed; returns how many. */
    long purge();
}
