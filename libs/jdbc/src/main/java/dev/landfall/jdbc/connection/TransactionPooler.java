package dev.landfall.jdbc.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * A pooler that gives each transaction whichever of the server's sessions is free. Other clients use those sessions too,
 * so Landfall's settings are made anew in each transaction, and end with it.
 */
public interface TransactionPooler {
    /** Makes a new connection fit for use, without setting anything on the server. */
    Connection adopt(Connection connection) throws SQLException;

    /** The statements that go first in a transaction that {@link Session#begin} has begun. */
    List<String> afterBegin();

    /** The statements that go first in a round trip that is a transaction of its own. */
    List<String> beforeStatement();
}
