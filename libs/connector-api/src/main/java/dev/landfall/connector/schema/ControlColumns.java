package dev.landfall.connector.schema;

import static java.util.Objects.requireNonNullElse;

import java.util.List;

/** The columns that Landfall adds to the tables that it creates. Every one of them has those in {@link #ALL}. */
public final class ControlColumns {
    private static final String ORIGIN = "Set by Landfall: ";

    public static final Column SYNCED_AT = new Column(
            "_synced_at", DataType.of(TypeKind.INSTANT), "instant", true, null, "When Landfall loaded this row");
    public static final Column RUN_ID = new Column(
            "_run_id", DataType.of(TypeKind.INT64), "int64", true, null, "The Landfall run that loaded this row");
    /** In a table that is loaded from files, its source fills this one. */
    public static final Column SOURCE_FILE = origin("_source_file", DataType.of(TypeKind.TEXT), "the row's file");

    public static final Column SOURCE_LINE =
            origin("_source_line", DataType.of(TypeKind.INT64), "the row's line in its log");

    /** Under soft deletes, a captured table has this one too. */
    public static final Column DELETED_AT = new Column(
            "_deleted_at",
            DataType.of(TypeKind.INSTANT),
            "instant",
            true,
            null,
            "When Landfall learnt that the source had deleted this row");

    public static final List<Column> ALL = List.of(SYNCED_AT, RUN_ID);

    /** Marks a change as a delete on its way to a table. No table keeps it. */
    public static final Column DELETE = Column.of("_landfall_delete", DataType.of(TypeKind.BOOLEAN));

    private ControlColumns() {}

    /** A column that a source adds to say where a row came from. A table that lacks it takes the rows without. */
    public static Column origin(String name, DataType type, String what) {
        return new Column(name, type, type.toString(), true, null, ORIGIN + what);
    }

    public static boolean isOrigin(Column column) {
        return column.name().startsWith("_")
                && requireNonNullElse(column.comment(), "").startsWith(ORIGIN);
    }

    public static boolean presentIn(TableSchema table) {
        return ALL.stream().allMatch(control -> table.column(control.name()).isPresent());
    }
}
