package dev.landfall.jdbc.postgres;

import dev.landfall.jdbc.connection.Session;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/**
 * A database in the encoding SQL_ASCII stores any bytes as text. Its server fails a whole statement rather than send one
 * value that is not UTF-8.
 */
public final class SqlAscii {
    /** In such a database, a regular expression matches bytes. */
    private static final String UTF_8 =
            "^([\\x01-\\x7f]|[\\xc2-\\xdf]@|\\xe0[\\xa0-\\xbf]@|[\\xe1-\\xec\\xee\\xef]@@|\\xed[\\x80-\\x9f]@|\\xf0[\\x90-\\xbf]@@|[\\xf1-\\xf3]@@@|\\xf4[\\x80-\\x8f]@@)*$"
                    .replace("@", "[\\x80-\\xbf]");

    private SqlAscii() {}

    public static boolean isEncodingOf(Session session) {
        try {
            return "SQL_ASCII"
                    .equals(session.connection().unwrap(PGConnection.class).getParameterStatus("server_encoding"));
        } catch (SQLException e) {
            throw session.database().failure(e);
        }
    }

    /** The SQL for a text if the server can send it, and otherwise NULL. It works in a database of any encoding. */
    public static String sendable(String text) {
        return "case when getdatabaseencoding() <> 'SQL_ASCII' or (%1$s) collate \"C\" ~ '%2$s' then %1$s end"
                .formatted(text, UTF_8);
    }
}
