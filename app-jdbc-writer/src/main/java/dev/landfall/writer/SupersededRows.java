package dev.landfall.writer;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.jdbc.connection.Session;
import java.util.Collections;
import java.util.List;

/** Removes what earlier versions of some files left in a table, in the transaction that publishes their new rows. */
public final class SupersededRows {

    private static final int FILES_AT_ONCE = 10_000;

    private SupersededRows() {}

    /**
     * Deletes the rows of the files that the load supersedes.
     *
     * @param exactly an expression that makes the database compare the text {@code %s} byte for byte
     */
    public static void remove(Session session, String table, String exactly, TableDesign design) {
        List<String> files = design.plan().superseded();
        for (int from = 0; from < files.size(); from += FILES_AT_ONCE) {
            List<String> some = files.subList(from, Math.min(files.size(), from + FILES_AT_ONCE));
            session.execute(
                    "delete from " + table + " where " + exactly.formatted(ControlColumns.SOURCE_FILE.name()) + " in ("
                            + String.join(", ", Collections.nCopies(some.size(), "?")) + ")",
                    some.toArray());
        }
    }
}
