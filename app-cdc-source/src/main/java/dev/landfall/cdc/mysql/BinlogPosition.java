package dev.landfall.cdc.mysql;

import dev.landfall.cdc.flow.SourceLog;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.CursorOptions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A position in a binary log, between two transactions.
 *
 * @param file empty while only the GTIDs are known
 * @param created when the file was begun, in seconds; 0 if that is not known
 * @param gtids the transactions before the position, if the server numbers them. They stay valid after a change of
 *     server.
 * @param steps how many events of the next transaction have been handled too
 * @param excusedUntil see {@link StatementWrites#excusedUntil}
 */
record BinlogPosition(
        String file,
        long created,
        long offset,
        @Nullable String gtids,
        long steps,
        long serverId,
        @Nullable Long excusedUntil) {
    private static final Pattern FILE = Pattern.compile("([\\w.-]+\\.\\d{1,9}):(\\d{1,10})");
    private static final String MARIADB_GTID = "\\d{1,10}-\\d{1,10}-\\d{1,19}";
    private static final String MYSQL_GTIDS =
            "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}((:[A-Za-z_]\\w{0,31})?:\\d{1,19}(-\\d{1,19})?)++";

    BinlogPosition(String file, long offset, @Nullable String gtids) {
        this(file, 0, offset, gtids, 0, 0, null);
    }

    static BinlogPosition parse(String json) {
        return JsonMapper.shared().readValue(json, BinlogPosition.class);
    }

    static BinlogPosition typed(String text, boolean mariadb) {
        Matcher file = FILE.matcher(text);
        String gtids = text.replaceAll("\\s", "");
        if (file.matches()) {
            return new BinlogPosition(file.group(1), Long.parseLong(file.group(2)), null);
        } else if (Stream.of(gtids.split(",", -1))
                .allMatch(part -> part.matches(mariadb ? MARIADB_GTID : MYSQL_GTIDS))) {
            return new BinlogPosition("", 0, gtids);
        }
        throw LandfallException.usage(CursorOptions.START_FROM
                + " takes the server's GTIDs, or a place in its log such as binlog.000042:1234.");
    }

    String toJson() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    /** A log that was reset, or restored from a backup, gives its old GTIDs and file names to other transactions. */
    void checkGoesOnIn(String firstFile, long firstCreated) {
        if (order(firstFile, 0) < order(file, 0)
                || (firstFile.equals(file) && created != 0 && created != firstCreated)) {
            throw new SourceLog.Gap("The source's log has been begun anew since this job read " + file
                    + ", so changes may have been missed.");
        }
    }

    /** Returns a number that orders the positions in one server's log. */
    long order() {
        return order(file, offset);
    }

    static long order(String file, long offset) {
        return file.isEmpty() ? 0 : (Long.parseLong(file.substring(file.lastIndexOf('.') + 1)) << 33) + offset;
    }
}
