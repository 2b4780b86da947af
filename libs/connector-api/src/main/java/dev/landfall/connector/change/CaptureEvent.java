package dev.landfall.connector.change;

import java.util.List;

/**
 * What a message from a change log does to its table.
 *
 * @param names as the step says; columns go by the source's names
 */
public record CaptureEvent(Step step, List<String> names) {
    /** The kinds of message. From {@link #ADD_COLUMN} on they are {@link ChangeBatch.Piece#EDIT edits}. */
    public enum Step {
        /** Rows that were written or deleted. Where there is no key, a delete removes one equal row. */
        CHANGES,
        /** Deletes of all rows that have these values in the named columns. */
        CASCADE,
        TRUNCATE,
        /** All of the table. The changes that come between its pieces apply after it. */
        COPY,
        /** Likewise, but it was broken off and taken up again, so a key can come twice. Only its last piece says so. */
        RESUMED_COPY,
        /** A copy of some rows, such as a new partition's. They are added to the others. */
        PART_COPY,
        /** Rows of a table's history. */
        HISTORY,
        /** The named column is new, whatever had its name before. */
        ADD_COLUMN,
        /** From the first name to the second. */
        RENAME_COLUMN,
        DROP_COLUMN,
        DROP_TABLE,
        /** The table has another name. The names are a token for this one rename, and the new schema and name. */
        RENAME_TABLE,
        /** The same under the new name, with the same token and the old schema and name. Neither lands before the other is due. */
        TAKE_NAME,
        /** The table is no longer captured, and its unfinished copy is called off. If it was renamed, the name is its new one. */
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
