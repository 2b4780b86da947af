package dev.landfall.ledger.mysql;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.mysql.TableDefinition;
import dev.landfall.ledger.Load;
import org.jspecify.annotations.Nullable;

/**
 * DDL that a load is about to run on its target, as the ledger stores it. If {@code swap}, {@code alter} and
 * {@code stream} are all null, the DDL creates the table empty.
 *
 * @param stream the stream whose first rows are committed to the load's new table, which has yet to be renamed
 */
record DdlIntent(
        long loadId,
        long runId,
        TablePath target,
        @Nullable Swap swap,
        @Nullable Alter alter,
        @Nullable String stream) {
    record Swap(TablePath filled, boolean replaces, RecoverableDdl.Outcome outcome) {}

    record Alter(String statement, TableDefinition before) {}

    DdlIntent(Load load, @Nullable Swap swap, @Nullable Alter alter, @Nullable String stream) {
        this(load.id(), load.runId(), load.target(), swap, alter, stream);
    }
}
