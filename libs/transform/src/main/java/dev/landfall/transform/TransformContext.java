package dev.landfall.transform;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the rows that are to be transformed.
 *
 * @param operation the column that marks a delete, if there is one
 * @param retracts whether a filtered row deletes its key, because an earlier version of the row may be in the target
 * @param deletesBy the columns by which deletes match rows, if not by the key
 */
public record TransformContext(Columns columns, @Nullable String operation, boolean retracts, List<String> deletesBy) {
    /** How completely the rows' columns describe their table. */
    public enum Columns {
        ALL,
        /** All that some records have, but a record that cannot be parsed may have others. */
        OF_RECORDS,
        /** All, but a change log may move them. */
        MOVING,
        /** Those that are missing have kept their values. */
        SOME,
        /** Messages may bring more later. Until then those are NULL. */
        SO_FAR;

        /** Whether a column that the rows lack is none of their table's. */
        boolean areAll() {
            return this == ALL || this == OF_RECORDS || this == MOVING;
        }
    }
}
