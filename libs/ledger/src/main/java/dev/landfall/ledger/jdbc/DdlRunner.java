package dev.landfall.ledger.jdbc;

import dev.landfall.jdbc.connection.Session;
import java.util.List;

/** Runs the DDL that follows a change log, within the session's transaction. */
@FunctionalInterface
public interface DdlRunner {
    void run(Session session, List<String> statements, DdlScope scope);
}
