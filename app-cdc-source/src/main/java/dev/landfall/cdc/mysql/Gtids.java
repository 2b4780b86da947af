package dev.landfall.cdc.mysql;

import static java.util.stream.Collectors.joining;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.MariadbGtidSet;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidTaggedEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import dev.landfall.connector.error.LandfallException;
import java.io.IOException;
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

    /**
     * @param read the transactions read so far, or null if the server does not number its transactions
     */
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

    void beginTagged(ByteBuffer event) {
        byte[] body = new byte[event.remaining()];
        event.get(body);
        try {
            open = new GtidTaggedEventDataDeserializer()
                    .deserialize(new ByteArrayInputStream(body))
                    .getMySqlGtid()
                    .toString();
        } catch (IOException e) {
            throw LandfallException.failed("The source's log has a tagged GTID that cannot be read: " + e.getMessage());
        }
    }

    void end() {
        if (read != null && open != null) {
            read.add(open);
        }
        open = null;
    }

    /** Returns the transactions read, including the one that is being read. */
    @Nullable
    String begun() {
        String text = text();
        return text == null || open == null ? text : text.isEmpty() ? open : text + "," + open;
    }

    @Nullable
    String text() {
        if (read == null || read instanceof MariadbGtidSet) {
            return read == null ? null : read.toString();
        }
        // The library's text would put a server's untagged numbers behind an earlier tag, as if they had that tag.
        return read.getUUIDSets().stream().map(Gtids::text).collect(joining(","));
    }

    private static String text(GtidSet.UUIDSet set) {
        String tag = set.getTag() == null ? "" : set.getTag() + ":";
        return set.getIntervals().stream()
                .map(Object::toString)
                .collect(joining(":", set.getServerId() + ":" + tag, ""));
    }
}
