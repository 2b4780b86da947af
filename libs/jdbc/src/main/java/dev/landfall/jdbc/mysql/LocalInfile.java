package dev.landfall.jdbc.mysql;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.RuntimeProperty;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.JdbcStatement;
import dev.landfall.jdbc.connection.Session;
import java.io.FilterInputStream;
import java.io.InputStream;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * LOAD DATA LOCAL from a stream. In that protocol the server names the file that it wants, and must get none: MariaDB's
 * driver serves only the name in the statement, and Connector/J serves nothing except while it has the stream.
 */
public final class LocalInfile {
    /** A path that cannot exist. */
    static final String NOWHERE = "/dev/null/landfall";

    private LocalInfile() {}

    /**
     * Returns how many rows were loaded.
     *
     * @param session of {@link MySqlDialect#LOADING}
     * @param into the statement from INTO TABLE on
     */
    public static long load(Session session, String into, InputStream rows) {
        String sql = "load data local infile '" + NOWHERE + "' " + into;
        try (Statement statement = session.connection().createStatement()) {
            statement.setEscapeProcessing(false);
            if (!MySqlDialect.isConnectorJ(session.database().address().scheme())) {
                statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(rows);
                return statement.executeLargeUpdate(sql);
            }
            RuntimeProperty<Boolean> allowed = session.connection()
                    .unwrap(JdbcConnection.class)
                    .getPropertySet()
                    .getBooleanProperty(PropertyKey.allowLoadLocalInfile);
            // The driver forgets the stream once it is sent, and would answer a second request from the disk.
            statement.unwrap(JdbcStatement.class).setLocalInfileInputStream(new FilterInputStream(rows) {
                @Override
                public void close() {
                    allowed.setValue(false);
                }
            });
            allowed.setValue(true);
            try {
                return statement.executeLargeUpdate(sql);
            } finally {
                allowed.setValue(false);
            }
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }
}
