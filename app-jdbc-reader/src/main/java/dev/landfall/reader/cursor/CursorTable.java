package dev.landfall.reader.cursor;

import dev.landfall.connector.schema.Column;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Relation;
import dev.landfall.reader.split.Rows;
import java.time.Instant;
import java.util.Optional;

/**
 * What reading a table by a cursor needs from its database. {@link CursorPlanner} uses it to plan a read, and
 * {@link Purge} to delete rows afterwards. The defaults need only plain SQL.
 */
public interface CursorTable extends Relation {
    default Instant clock(Session session) {
        return Instant.now();
    }

    default LateCommits lateCommits(Session session) {
        return new LateCommits() {};
    }

    /** Returns the SQL for a value other than NULL that means "no value" in this column, such as MySQL's zero date. */
    default Optional<String> noValue(Column column) {
        return Optional.empty();
    }

    /** Returns a text that changes when the table is truncated or created anew, if the database has one. */
    default String incarnation(Session session) {
        return "";
    }

    /**
     * Returns a text that changes when the table is read together with other tables than before. It starts with a
     * space, or is empty.
     */
    default String extent() {
        return "";
    }

    /** Begins a transaction that may write, and leaves the session's later ones as they were. */
    default void beginWriting(Session session) {
        session.begin();
    }

    /** Deletes one batch, and returns the number of rows deleted. */
    default long delete(Session session, Rows rows) {
        return session.execute(rows.delete());
    }

    /** Returns the statement that would let this login delete rows. */
    default String grantDelete(Session session) {
        return "GRANT DELETE ON " + from() + " TO <the login>";
    }
}
