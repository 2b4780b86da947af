package dev.landfall.cdc.mysql;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;

/** Reads the events that hold a statement's text. */
final class QueryEvents {

    /** Stands for each byte that could not be read. */
    static final String UNREAD = "\uFFFD";

    private static final long NO_BACKSLASH_ESCAPES = 1L << 20;

    /** ORACLE and MAXDB, under which types have other meanings. */
    private static final long OTHER_TYPES = 1L << 9 | 1L << 12;

    private static final int EVENT_FLAGS_AT = 17;

    /** A temporary table can have a captured one's name. */
    private static final int USES_TEMPORARY_TABLE = 4;

    private static final int FLAGS = 0;
    private static final int SQL_MODE = 1;
    private static final int AUTO_INCREMENT = 3;
    private static final int CHARSETS = 4;
    private static final int CATALOG = 6;

    /** The first and last numbers of each run of UTF-8's collations, in MySQL or MariaDB. */
    private static final int[][] UTF8_COLLATIONS = {
        {33, 33}, {45, 46}, {83, 83}, {192, 215}, {223, 247}, {255, 323}, {2048, 2559}
    };

    private QueryEvents() {}

    static Statements.Statement read(ByteBuffer event, Instant at) {
        event.getLong();
        byte[] database = new byte[Byte.toUnsignedInt(event.get())];
        boolean failed = event.getShort() != 0;
        int end = Short.toUnsignedInt(event.getShort()) + event.position();
        long sqlMode = 0;
        boolean utf8 = false;
        // The session's variables do not say how long they are, but those up to its character sets are known.
        while (event.position() < end) {
            switch (event.get()) {
                case FLAGS, AUTO_INCREMENT -> event.getInt();
                case SQL_MODE -> sqlMode = event.getLong();
                case CATALOG -> event.get(new byte[Byte.toUnsignedInt(event.get())]);
                case CHARSETS -> {
                    short client = event.getShort();
                    short connection = event.getShort();
                    utf8 = isUtf8(client) && isUtf8(connection);
                    event.position(end);
                }
                default -> event.position(end);
            }
        }
        event.position(end).get(database).get();
        // Bytes that would pass for UTF-8 meant something else to a session in another character set.
        String sql = (utf8 ? UTF_8 : US_ASCII).decode(event).toString();
        return new Statements.Statement(
                new SqlTokens(sql, (sqlMode & NO_BACKSLASH_ESCAPES) == 0),
                new String(database, UTF_8),
                at,
                (sqlMode & OTHER_TYPES) == 0 && !sql.contains(UNREAD),
                failed || (event.get(EVENT_FLAGS_AT) & USES_TEMPORARY_TABLE) != 0);
    }

    private static boolean isUtf8(int collation) {
        return Arrays.stream(UTF8_COLLATIONS).anyMatch(run -> collation >= run[0] && collation <= run[1]);
    }
}
