package dev.landfall.writer.mysql;

/**
 * The primary key of a table whose source has none, on a server that insists on one. It is an invisible serial number,
 * which no load fills and {@code SELECT *} does not show, so to the rest of Landfall the table still has no key.
 */
final class RowId {
    static final String NAME = "_landfall_row_id";
    static final String DEFINITION = NAME + " bigint unsigned NOT NULL AUTO_INCREMENT INVISIBLE PRIMARY KEY";

    /** What MySQL adds by itself under sql_generate_invisible_primary_key. A source's table can have it too. */
    static final String GENERATED_NAME = "my_row_id";

    private RowId() {}
}
