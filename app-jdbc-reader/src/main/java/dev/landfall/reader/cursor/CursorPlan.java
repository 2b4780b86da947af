package dev.landfall.reader.cursor;

import dev.landfall.connector.source.Cursor;
import dev.landfall.connector.source.CursorRange;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Rows;
import java.util.List;

/**
 * One incremental read of a table.
 *
 * @param rows what to read
 * @param count about how many rows that is
 * @param sparse whether they are so few that finding splits would cost more than it saves
 * @param position where the next read starts
 */
public record CursorPlan(
        Rows rows, long count, boolean sparse, String position, CursorRange range, List<String> notes, Purge purge) {
    /** The session must not be in a transaction: each of its queries has to see what was committed since the last. */
    public static CursorPlan of(Session session, CursorTable table, Rows selected, Cursor cursor) {
        return new CursorPlanner(session, table, selected, cursor).plan();
    }
}
