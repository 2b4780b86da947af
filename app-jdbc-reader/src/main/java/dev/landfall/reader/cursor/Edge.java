package dev.landfall.reader.cursor;

/**
 * A place in a cursor's order: just before a value, or just after it.
 *
 * @param value as its database writes it
 */
record Edge(String value, boolean after) {
    static Edge before(String value) {
        return new Edge(value, false);
    }

    static Edge after(String value) {
        return new Edge(value, true);
    }
}
