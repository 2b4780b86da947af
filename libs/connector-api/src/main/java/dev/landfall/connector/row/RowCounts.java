package dev.landfall.connector.row;

/**
 * What became of some rows. Once they have all landed, read = written + rejected + filtered.
 *
 * @param zeroDates values, not rows: all-zero dates that became NULL
 */
public record RowCounts(long read, long written, long rejected, long filtered, long zeroDates) {
    public static final RowCounts NONE = new RowCounts(0, 0, 0, 0, 0);

    /** Counts as written what was neither rejected nor filtered. The delete of a filtered row may itself be a reject. */
    public static RowCounts of(long read, long rejected, long filtered, long zeroDates) {
        long left = Math.min(filtered, read - rejected);
        return new RowCounts(read, read - rejected - left, rejected, left, zeroDates);
    }

    public RowCounts plus(RowCounts other) {
        return new RowCounts(
                read + other.read,
                written + other.written,
                rejected + other.rejected,
                filtered + other.filtered,
                zeroDates + other.zeroDates);
    }

    /** The same rows, had their load been given up. */
    public RowCounts unpublished() {
        return new RowCounts(read, 0, rejected, filtered, 0);
    }
}
