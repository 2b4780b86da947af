package dev.landfall.cdc.postgres;

import dev.landfall.cdc.flow.CapturedTable;
import dev.landfall.cdc.flow.Tables;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Database;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows tables to their new names by their OIDs. A name that passes from one table to another is left to be copied again. */
record Renames(Database database, Tables<PostgresLogSchema> tables) {

    private static final String NAMES =
            "select nspname, relname from pg_class c join pg_namespace n on n.oid = relnamespace where ";

    /** Returns the action that follows a table which the catalog no longer has under its name: a rename or a drop. */
    Runnable find(CapturedTable<PostgresLogSchema> table) {
        Optional<TablePath> now = table.logSchema().flatMap(this::path);
        return () -> now.ifPresentOrElse(path -> move(table, path, table::drop), table::drop);
    }

    /**
     * Whether or not a table is followed to its new name, a copy from there must hide what the old name's did.
     *
     * @param named the table that has its name now, if any does
     */
    void checkStaysConcealed(CapturedTable<PostgresLogSchema> table, @Nullable CatalogState named) {
        table.logSchema()
                .filter(logSchema ->
                        named == null || named.oid() != logSchema.catalogState().oid())
                .flatMap(this::path)
                .ifPresent(name -> tables.checkStaysConcealed(table, name));
    }

    /** For rows that the log has under another name than their table's. */
    void follow(CapturedTable<PostgresLogSchema> table, TablePath name) {
        TablePath old = table.path();
        if (database.call(session ->
                        session.texts(NAMES + "nspname = ?::name and relname = ?::name", old.schema(), old.name()))
                .isEmpty()) {
            move(table, name, () -> {});
        }
    }

    /** @param taken is run if another table has just had the name */
    private void move(CapturedTable<PostgresLogSchema> table, TablePath name, Runnable taken) {
        if (name.equals(table.path())) {
            // It has been renamed back since the check of the catalog began.
            return;
        }
        if (!tables.wouldChoose(table.path(), name)) {
            table.leave(name);
        } else if (isFree(name)) {
            tables.rename(table, table.logSchema().orElseThrow().withPath(name));
        } else {
            taken.run();
        }
    }

    /** Whether any table that has had the name is known to have been dropped. */
    private boolean isFree(TablePath name) {
        return tables.find(name)
                .filter(other -> other.acceptsChanges()
                        || other.logSchema().flatMap(this::path).isPresent())
                .isEmpty();
    }

    private Optional<TablePath> path(PostgresLogSchema logSchema) {
        return database.call(session -> session.first(
                NAMES + "c.oid = ?::oid",
                row -> new TablePath(row.getString(1), row.getString(2)),
                logSchema.catalogState().oid()));
    }
}
