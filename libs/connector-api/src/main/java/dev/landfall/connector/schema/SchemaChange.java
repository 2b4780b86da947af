package dev.landfall.connector.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change to a target table. Comparing two models yields only the first four, which lose no column and no value. The
 * others can lose a name or a value, so they come only from a source's change log, which says what really happened.
 */
public sealed interface SchemaChange {
    /** The kinds of change, by which a target declares those that it can make. */
    enum Kind {
        ADD_COLUMN,
        WIDEN_COLUMN,
        CHANGE_KEY,
        SET_COMMENT,
        RENAME_COLUMN,
        DROP_COLUMN,
        RENAME_TABLE,
        DROP_TABLE
    }

    Kind kind();

    /** The change in words, for a target that has no SQL to show for it. */
    String description();

    record AddColumn(Column column) implements SchemaChange {
        @Override
        public Kind kind() {
            return Kind.ADD_COLUMN;
        }

        @Override
        public String description() {
            return "add the column " + column.name() + " as " + column.type();
        }
    }

    /** Gives a column a type that holds every value of its old one. */
    record WidenColumn(String column, DataType from, DataType to) implements SchemaChange {
        @Override
        public Kind kind() {
            return Kind.WIDEN_COLUMN;
        }

        @Override
        public String description() {
            return "widen the column " + column + " from " + from + " to " + to;
        }
    }

    /** Either key may be empty. */
    record ChangeKey(List<String> from, List<String> to) implements SchemaChange {
        @Override
        public Kind kind() {
            return Kind.CHANGE_KEY;
        }

        @Override
        public String description() {
            return "change the key to (" + String.join(", ", to) + ")";
        }
    }

    /** Sets a column's comment, or the table's if the column is null. */
    record SetComment(@Nullable String column, String comment) implements SchemaChange {
        @Override
        public Kind kind() {
            return Kind.SET_COMMENT;
        }

        @Override
        public String description() {
            return "set the comment of " + (column == null ? "the table" : "the column " + column);
        }
    }

    record RenameColumn(String from, String to) implements SchemaChange {
        @Override
        public Kind kind() {
            return Kind.RENAME_COLUMN;
        }

        @Override
        public String description() {
            return "rename the column " + from + " to " + to;
        }
    }

    record DropColumn(String column) implements SchemaChange {
        @Override
        public Kind kind() {
            return Kind.DROP_COLUMN;
        }

        @Override
        public String description() {
            return "drop the column " + column;
        }
    }

    record RenameTable(TablePath to) implements SchemaChange {
        @Override
        public Kind kind() {
            return Kind.RENAME_TABLE;
        }

        @Override
        public String description() {
            return "rename the table to " + to;
        }
    }

    record DropTable() implements SchemaChange {
        @Override
        public Kind kind() {
            return Kind.DROP_TABLE;
        }

        @Override
        public String description() {
            return "drop the table";
        }
    }
}
