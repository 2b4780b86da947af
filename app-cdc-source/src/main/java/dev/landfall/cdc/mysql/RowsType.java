package dev.landfall.cdc.mysql;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;

/**
 * A type of event that holds rows.
 *
 * @param hasExtras whether a block of extra data follows its flags
 * @param partialJson whether a row after an update may have the changes to a JSON value in place of that value
 */
record RowsType(TableMap.Kind kind, boolean hasExtras, boolean partialJson) {
    private static final Map<Integer, RowsType> BY_NUMBER = Map.ofEntries(
            Map.entry(23, new RowsType(TableMap.Kind.INSERT, false, false)),
            Map.entry(24, new RowsType(TableMap.Kind.UPDATE, false, false)),
            Map.entry(25, new RowsType(TableMap.Kind.DELETE, false, false)),
            Map.entry(30, new RowsType(TableMap.Kind.INSERT, true, false)),
            Map.entry(31, new RowsType(TableMap.Kind.UPDATE, true, false)),
            Map.entry(32, new RowsType(TableMap.Kind.DELETE, true, false)),
            Map.entry(39, new RowsType(TableMap.Kind.UPDATE, true, true)));

    static Optional<RowsType> of(int number) {
        return Optional.ofNullable(BY_NUMBER.get(number));
    }

    /** Moves from the end of an event's flags to its count of columns. */
    void skipExtras(ByteBuffer event) {
        if (hasExtras) {
            event.position(event.position() + Short.toUnsignedInt(event.getShort(event.position())));
        }
    }
}
