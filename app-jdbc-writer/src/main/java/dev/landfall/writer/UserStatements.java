package dev.landfall.writer;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.connector.target.WritePlan;
import dev.landfall.jdbc.connection.Session;
import java.util.List;

/** Runs the statements that a user has asked for around a table's publishing. */
public final class UserStatements {
    private UserStatements() {}

    public static void run(Session session, String option, TablePath table, List<String> statements) {
        for (String statement : statements) {
            try {
                session.execute(WritePlan.on(session.database().dialect().quote(table), statement));
            } catch (LandfallException e) {
                throw new LandfallException(e.kind(), option + " failed. " + e.getMessage(), e);
            }
        }
    }
}
