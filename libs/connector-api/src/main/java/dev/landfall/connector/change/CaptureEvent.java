package dev.landfall.connector.change;

import java.util.List;

/**
 * Says what a batch from a database's change log does to its table.
 *
 * @param names the names that the step needs, as its description says. Columns have the names that the source gives
 *     them
 */
public record CaptureEvent(Step step, List<String> names) {
    /**
     * The kinds of event. {@link #ADD_COLUMN} and those after it have no rows, and travel as {@link
     * ChangeBatch.Piece#EDIT}.
     */
    public enum Step {
        /** The rows were written or deleted. In a table with no key, a delete removes one row that has equal values. */
        CHANGES,
        /** A foreign key has deleted every row that has these values in the named columns. */
        CASCADE,
        /** The table has been emptied. */
        TRUNCATE,
        /** The pieces hold the whole table. Changes that arrive between the pieces are applied after the copy. */
        COPY,
        /** The last piece of a copy that was interrupted and resumed, so that a key may occur twice in it. */
        RESUMED_COPY,
        /** The pieces hold a part of the table, such as a new partition. They are added to the table's other rows. */
        PART_COPY,
        /** The rows belong in the table's history table. */
        HISTORY,
        /** The named column is new, even if an earlier column had the same name. */
        ADD_COLUMN,
        /** A column has been renamed from the first name to the second. */
        RENAME_COLUMN,
        DROP_COLUMN,
        DROP_TABLE,
        /**
         * The table has been renamed. The names are a token that identifies this rename, the new schema and the new
         * name.
         */
        RENAME_TABLE,
        /**
         * The other half of a {@link #RENAME_TABLE}, which is sent under the new name. The names are the same token,
         * the old schema and the old name. Neither half is applied until the other can be.
         */
        TAKE_NAME,
        /**
         * The table is no longer captured, and any unfinished copy of it is dropped. If a rename is the cause, the name
         * is the new one.
         */
        LEAVE_OUT,
        /** The source cannot capture the table, for the reason given. */
        HOLD
    }

    public CaptureEvent {
        names = List.copyOf(names);
        boolean complete = switch (step) {
            case CASCADE -> !names.isEmpty();
            case ADD_COLUMN, DROP_COLUMN, HOLD -> names.size() == 1;
            case LEAVE_OUT -> names.size() <= 1;
            case RENAME_COLUMN -> names.size() == 2;
            case RENAME_TABLE, TAKE_NAME -> names.size() == 3;
            default -> names.isEmpty();
        };
        if (!complete) {
            throw new IllegalArgumentException("its step has the wrong number of names");
        }
    }

    public boolean isEdit() {
        return step.compareTo(Step.ADD_COLUMN) >= 0;
    }

    public static CaptureEvent of(Step step, String... names) {
        return new CaptureEvent(step, List.of(names));
    }
}
