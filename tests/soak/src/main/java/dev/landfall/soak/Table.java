package dev.landfall.soak;

/**
 * A table of the campaign. Each row has an {@code id} of its own, key or no key, and the {@code seq} of the write that
 * touched it last.
 *
 * @param unit readers must always count a multiple of this many rows
 * @param whole whether each write touches every row, so that readers must see one unit, all from one write
 */
record Table(String name, boolean keyed, int unit, boolean whole) {
    /** In the rows' text, so that a {@link FaultProxy} can tell when rows pass. */
    static final String MARK = "soak~";

    static Table growing(String name, boolean keyed) {
        return new Table(name, keyed, 1, false);
    }
}
