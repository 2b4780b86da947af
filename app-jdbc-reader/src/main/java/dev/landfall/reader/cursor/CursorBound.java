package dev.landfall.reader.cursor;

/**
 * A place in a cursor's order: just before a value, or just after it.
 *
 * @param value as its database writes it
 */
record CursorBound(String value, boolean after) {
    static CursorBound before(String value) {
        return new CursorBound(value, false);
    }

    static CursorBound after(String value) {
        return new CursorBound(value, true);
    }
}
