package dev.landfall.writer.postgres;

import dev.landfall.jdbc.connection.Session;
import dev.landfall.jdbc.postgres.PostgresDialect;
import dev.landfall.writer.TableDesign;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;

/**
 * Replaces the rows of a table that the server has just written anew. Such a table looks empty to snapshots from before,
 * unless its rows are frozen: then they see the new ones. Only COPY can freeze, so the rows make a round trip.
 */
final class FrozenCopy {
    private static final String POSSIBLE = """
            select relkind = 'r' and not relhassubclass and not relhastriggers and not row_security_active(oid)
              from pg_class where oid = ?::regclass
            """;

    private FrozenCopy() {}

    /** Fills the table within the session's transaction, or leaves it as it was. */
    static boolean tryReplace(Session session, StagingTable stage, TableDesign design, Alteration alteration) {
        String target = PostgresDialect.INSTANCE.quote(design.path());
        if (!session.test(POSSIBLE, target)) {
            return false;
        }
        session.execute("savepoint freezing; truncate " + target);
        alteration.addKey();
        String columns =
                " (" + PostgresDialect.INSTANCE.quoteAll(design.filled().columnNames()) + ")";
        Session reading = session.database().session();
        try {
            CopyOut out = copying(reading).copyOut("copy " + stage.name() + columns + " to stdout");
            CopyIn in = copying(session).copyIn("copy " + target + columns + " from stdin (freeze)");
            for (byte[] row = out.readFromCopy(); row != null; row = out.readFromCopy()) {
                in.writeToCopy(row, 0, row.length);
            }
            in.endCopy();
            return true;
        } catch (SQLException e) {
            if (RowErrors.of(e) == null) {
                session.discard();
                throw session.database().failure(e);
            }
            session.execute("rollback to freezing");
            return false;
        } finally {
            reading.discard();
        }
    }

    private static CopyManager copying(Session session) throws SQLException {
        return session.connection().unwrap(PGConnection.class).getCopyAPI();
    }
}
