package dev.landfall.core.schema;

/** What a change log can do to a table that no comparison of models would, since it can lose a name or a value. */
public sealed interface TableEdit {
    record RenameColumn(String from, String to) implements TableEdit {}

    record DropColumn(String column) implements TableEdit {}

    record RenameTable(TablePath to) implements TableEdit {}

    record DropTable() implements TableEdit {}
}
