package dev.landfall.reader.cursor;

/**
 * A bound in a cursor's order, which lies either just before a value or just after it.
 *
 * @param value the value, as its database writes it
 */
record CursorBound(String value, boolean after) {
    static CursorBound before(String value) {
        return new CursorBound(value, false);
    }

    static CursorBound after(String value) {
        return new CursorBound(value, true);
    }
}
