package dev.landfall.cdc.mysql;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.MariadbGtidSet;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The transactions that have been read. */
final class Gtids {
    private static final int HAS_COMMIT_ID = 2;
    private static final int HAS_XID = 64 | 128;
    private static final int ALTER_STARTED_OR_UNDONE = 2 | 8;

    private final @Nullable GtidSet read;
    private @Nullable String open;

    /** @param read null if the server does not number its transactions */
    Gtids(@Nullable String read, boolean mariadb) {
        this.read = read == null ? null : mariadb ? new MariadbGtidSet(read) : new GtidSet(read);
    }

    /** Reads the body of MariaDB's event, and returns its flags. */
    int beginMariadb(ByteBuffer event, long serverId) {
        long sequence = event.getLong();
        open = Integer.toUnsignedString(event.getInt()) + "-" + serverId + "-" + sequence;
        return event.get();
    }

    /** Reads on after those flags. Under binlog_alter_two_phase an ALTER is logged as it starts, and again as it ends. */
    static boolean startsOrUndoesAlter(int flags, ByteBuffer event) {
        int more = event.position() + ((flags & HAS_COMMIT_ID) == 0 ? 0 : Long.BYTES);
        return (flags & HAS_XID) == 0 && more < event.limit() && (event.get(more) & ALTER_STARTED_OR_UNDONE) != 0;
    }

    void beginMySql(ByteBuffer event) {
        event.get();
        UUID server = new UUID(Long.reverseBytes(event.getLong()), Long.reverseBytes(event.getLong()));
        open = server + ":" + event.getLong();
    }

    void end() {
        if (read != null && open != null) {
            read.add(open);
        }
        open = null;
    }

    /** With the one that is being read. */
    @Nullable
    String begun() {
        String text = text();
        return text == null || open == null ? text : text.isEmpty() ? open : text + "," + open;
    }

    @Nullable
    String text() {
        return read == null ? null : read.toString();
    }
}
