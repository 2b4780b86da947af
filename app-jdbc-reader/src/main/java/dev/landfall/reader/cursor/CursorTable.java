package dev.landfall.reader.cursor;

import dev.landfall.connector.schema.Column;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.reader.split.Relation;
import dev.landfall.reader.split.Rows;
import java.time.Instant;
import java.util.Optional;

/** A table, as far as reading it by a cursor depends on its database. The defaults need only plain SQL. */
public interface CursorTable extends Relation {
    default Instant clock(Session session) {
        return Instant.now();
    }

    default LateCommits lateCommits(Session session) {
        return new LateCommits() {};
    }

    /** The SQL for a value other than NULL by which the column says that it has none. */
    default Optional<String> noValue(Column column) {
        return Optional.empty();
    }

    /** A text that changes when the table is truncated or made anew, where the database has one. */
    default String incarnation(Session session) {
        return "";
    }

    /** A text that changes when the table is read with the rows of other tables than before. It starts with a space, or is empty. */
    default String extent() {
        return "";
    }

    /** Begins a transaction that may write, and leaves the session's later ones as they were. */
    default void beginWriting(Session session) {
        session.begin();
    }

    /** Deletes one batch, and returns how many rows that was. */
    default long delete(Session session, Rows rows) {
        return session.execute(rows.delete());
    }

    /** The statement that would let this login delete rows. */
    default String grantDelete(Session session) {
        return "GRANT DELETE ON " + from() + " TO <the login>";
    }
}
