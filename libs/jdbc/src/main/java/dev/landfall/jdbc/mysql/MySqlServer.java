package dev.landfall.jdbc.mysql;

import dev.landfall.core.error.LandfallException;
import dev.landfall.jdbc.connection.Session;

/** What differs from one MySQL or MariaDB server to the next. */
public record MySqlServer(boolean mariadb, long maxPacket, boolean localInfile) {
    public static MySqlServer of(Session session) {
        return session.query(
                        "select version() like '%MariaDB%', @@max_allowed_packet, @@local_infile",
                        row -> new MySqlServer(row.getBoolean(1), row.getLong(2), row.getBoolean(3)))
                .get(0);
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
