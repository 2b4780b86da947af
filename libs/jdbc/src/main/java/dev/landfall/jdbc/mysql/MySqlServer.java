package dev.landfall.jdbc.mysql;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.jdbc.connection.Session;
import java.util.List;
import java.util.Map;

/**
 * What differs from one MySQL or MariaDB server to the next.
 *
 * @param needsPrimaryKeys whether it refuses to create a table without a primary key, or to leave one without
 */
public record MySqlServer(boolean mariadb, long maxPacket, boolean localInfile, boolean needsPrimaryKeys) {
    /** No server has all of these. */
    private static final List<String> KEY_SETTINGS =
            List.of("sql_require_primary_key", "sql_generate_invisible_primary_key", "innodb_force_primary_key");

    public static MySqlServer of(Session session) {
        Map<String, String> settings = session.map(
                "show variables where variable_name in ('version', 'max_allowed_packet', 'local_infile', '%s')"
                        .formatted(String.join("', '", KEY_SETTINGS)),
                row -> row.getString(1),
                row -> row.getString(2));
        return new MySqlServer(
                requireNonNull(settings.get("version")).contains("MariaDB"),
                Long.parseLong(requireNonNull(settings.get("max_allowed_packet"))),
                "ON".equals(settings.get("local_infile")),
                KEY_SETTINGS.stream().map(settings::get).anyMatch("ON"::equals));
    }

    /** For MySQL only. From before a transaction is logged until other sessions see it, it owns a GTID or else counts as anonymous. */
    public static boolean isCommittingNothing(Session session) {
        return session.number("select length(@@global.gtid_owned)") == 0
                && session.first(
                                "show global status like 'Ongoing_anonymous_transaction_count'",
                                row -> row.getLong(2) == 0)
                        .orElse(false);
    }

    /** The collation under which text is equal only if its bytes are, trailing spaces included. */
    public String exactCollation() {
        return mariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin";
    }

    public String tableOptions() {
        return "ENGINE=InnoDB ROW_FORMAT=DYNAMIC DEFAULT CHARSET=utf8mb4 COLLATE=" + exactCollation();
    }

    /** The server would answer a larger packet by hanging up, which looks like an outage worth waiting out. */
    public void checkPacket(String what, long bytes) {
        if (bytes > maxPacket) {
            throw LandfallException.failed(
                    "%s takes %s bytes to send, but the target's max_allowed_packet is %s. Raise that, or leave the row out with --where."
                            .formatted(what, bytes, maxPacket));
        }
    }
}
