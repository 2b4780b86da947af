package dev.landfall.connector.target;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a load's rows do to those that the table has. Columns go by the target's names. */
public sealed interface Write {
    WriteMode mode();

    /** The columns by which rows are matched, which therefore cannot be NULL. */
    default List<String> key() {
        return List.of();
    }

    /**
     * They take the place of all rows, or of a slice.
     *
     * @param slice a condition in the target's SQL; a new row that does not meet it is a reject, since a rerun would not
     *     remove it
     */
    record Replace(@Nullable String slice) implements Write {
        public static final Replace ALL = new Replace(null);

        /** Whether the slice has this column's name as a word. */
        public boolean sliceMentions(String column) {
            return slice != null
                    && Pattern.compile("(?iuU)(?<!\\w)" + Pattern.quote(column) + "(?!\\w)")
                            .matcher(slice)
                            .find();
        }

        @Override
        public WriteMode mode() {
            return slice == null ? WriteMode.REPLACE : WriteMode.REPLACE_SLICE;
        }
    }

    /**
     * They are added.
     *
     * @param cursor the column by which reads overlap, if they do. Then as many equal rows as the table has already,
     *     from the least new cursor value on and among those with none, are filtered.
     * @param stale columns in which the table's rows may be out of date. They are left out of that comparison, as are
     *     columns that the load adds, and the table's equal rows are updated in them.
     */
    record Append(@Nullable String cursor, List<String> stale) implements Write {
        public Append(@Nullable String cursor) {
            this(cursor, List.of());
        }

        @Override
        public WriteMode mode() {
            return cursor == null ? WriteMode.APPEND : WriteMode.APPEND_NEW;
        }
    }

    /**
     * Each updates the row with its key, or is added. An equal row is left untouched, columns that the load does not
     * fill keep their values, and of several new rows with one key all but the first are rejects.
     *
     * @param unlessNewerThan a run. If given, a new row is filtered when the table's row was written by a later run, or
     *     does not say which run wrote it.
     * @param olderBefore a row written before this time is not newer, whichever run wrote it: one run can span many polls
     */
    record Upsert(
            List<String> key,
            @Nullable Long unlessNewerThan,
            @Nullable Instant olderBefore) implements Write {
        public Upsert(List<String> key, @Nullable Long unlessNewerThan) {
            this(key, unlessNewerThan, null);
        }

        @Override
        public WriteMode mode() {
            return WriteMode.UPSERT;
        }
    }

    /**
     * Each row has {@link ControlColumns#DELETE} after the model's columns, and deletes its key or is upserted. Of
     * several with one key, the last by split and position holds; all count as written. A delete has only its key.
     * With no key, each row is added, and each delete has all its values and removes one equal row.
     *
     * @param partial whether the rows lack values that only the table has, so that one whose key is not there is a reject
     * @param whole whether they are all the rows that there are, so that any other key is deleted
     * @param soft whether a deleted row stays, with a time in {@link ControlColumns#DELETED_AT}
     */
    record Changes(List<String> key, boolean partial, boolean whole, boolean soft) implements Write {
        public static final String INCOMPLETE =
                "The change leaves out values that did not change, and the table has no row to take them from.";

        public Changes(List<String> key, boolean partial) {
            this(key, partial, false, false);
        }

        public Changes(List<String> key) {
            this(key, false);
        }

        @Override
        public WriteMode mode() {
            return WriteMode.CHANGES;
        }
    }
}
