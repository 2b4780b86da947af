package dev.landfall.writer.postgres;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.connector.target.Write;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.TableDesign;
import java.util.List;

/** The ways in which {@link Write.Changes} remove rows, other than deleting them by key. */
record Removals(Session session, StagingTable stage, TableDesign design, String ownRows) {
    private static final String DELETE = ControlColumns.DELETE.name();
    private static final String DELETED_AT = ControlColumns.DELETED_AT.name();

    /** Removes the rows whose keys are not staged. */
    void lost(Write.Changes changes) {
        String lost =
                "not exists (select from " + stage.name() + " s where " + Deduplicator.sameKey(changes.key()) + ")";
        session.execute(
                changes.soft()
                        ? mark("now()") + " where t." + DELETED_AT + " is null and " + lost
                        : "delete from " + ownRows + " t where " + lost);
    }

    /** Marks the deleted rows, and no others, once all are written. The last change to a key decides. */
    void mark(List<String> key) {
        session.execute(mark("case when " + DELETE + " then now() end") + " from (select distinct on ("
                + PostgresDialect.INSTANCE.quoteAll(key)
                + ") * from " + stage.name() + " order by " + PostgresDialect.INSTANCE.quoteAll(key) + ", "
                + StagingTable.POSITION
                + " desc) s where " + Deduplicator.sameKey(key) + " and " + DELETE + " = (t." + DELETED_AT
                + " is null)");
    }

    private String mark(String time) {
        return "update " + ownRows + " t set " + DELETED_AT + " = " + time
                + (design.stamped() ? ", " + ControlColumns.SYNCED_AT.name() + " = now()" : "");
    }

    /** Deletes one equal row for each delete. It takes a pass over the table. */
    void equalRows() {
        List<String> columns = design.written().columnNames();
        if (session.test("select exists (select from " + stage.name() + " where " + DELETE + ")")) {
            session.execute("delete from " + ownRows + " gone using "
                    + Deduplicator.numbered(stage.name() + " where " + DELETE, columns) + " s join "
                    + Deduplicator.numbered(ownRows, columns)
                    + " t using (content, nth) where gone.tableoid = t.relation and gone.ctid = t.place");
        }
    }
}
