package dev.landfall.engine.overlap;

/**
 * What is remembered of one row. It is stored, so the way in which {@link RowDigester} makes it must not change.
 *
 * @param key a digest of the row's key, or of all its values if it has none
 * @param high the first half of 128 bits from the SHA-256 of its values
 * @param ordinal that of its cursor, as in {@link CursorRange}; for a cursor without ordinals, a digest of its value
 */
record DigestEntry(long key, long high, long low, long ordinal) {
    private static final long BY_KEY = 0;
    private static final long BY_CURSOR = 1;
    private static final long MATCHED_BY_CURSOR = 2;

    /** Stands for every row with the same key and cursor, where the other values can no longer be compared. */
    DigestEntry byKeyAndCursor() {
        return new DigestEntry(key, BY_KEY, ordinal, ordinal);
    }

    /** Stands for every row with the same cursor, where there is no key either. */
    DigestEntry byCursor() {
        return new DigestEntry(ordinal, BY_CURSOR, ordinal, ordinal);
    }

    /** Counts the rows that have been matched {@link #byCursor} so far. */
    DigestEntry matchedByCursor() {
        return new DigestEntry(ordinal, MATCHED_BY_CURSOR, ordinal, ordinal);
    }
}
