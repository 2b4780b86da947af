package dev.landfall.cdc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cdc.flow.Tables;
import dev.landfall.reader.mysql.MySqlSource;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Handles a binary log's events in order. It tracks the position and the boundaries of transactions, and passes row
 * events and statements to the {@link Transaction}. {@link MySqlLog} calls it for each event.
 */
final class BinlogReader implements Progress {
    static final int QUERY = 2;
    static final int ROTATE = 4;
    static final int FORMAT = 15;
    static final int HEARTBEAT = 27;

    private static final int XID = 16;
    private static final int TABLE_MAP = 19;
    private static final int GTID = 33;
    private static final int ANONYMOUS_GTID = 34;
    private static final int XA_PREPARE = 38;
    private static final int TAGGED_GTID = 42;
    private static final int MARIADB_GTID = 162;

    /** They change no rows: a stop, a statement's variables and text, lists of GTIDs, checkpoints and the like. */
    private static final Set<Integer> HARMLESS = Set.of(3, 5, 13, 14, 28, 29, 35, 36, 37, 41, 160, 161, 163, 164);

    private final long serverId;
    private final Gtids gtids;
    private final Transaction transaction;

    /** Where reading was to go on, until the server has said in which file it does. */
    private @Nullable BinlogPosition resumed;

    private String file;
    private long created;
    private long offset;
    private long order;
    private long lastRows = -1;
    private boolean open;
    private boolean standalone;
    private boolean withoutEffect;

    BinlogReader(Server server, MySqlSource source, Tables<MySqlLogSchema> tables, BinlogPosition position) {
        this.resumed = position;
        this.serverId = position.serverId();
        this.gtids = new Gtids(position.gtids(), server.mariadb());
        this.transaction = new Transaction(server, source, tables, this, position);
        this.file = position.file();
        moveTo(position.offset());
    }

    BinlogPosition position() {
        return resumed != null
                ? resumed
                : new BinlogPosition(
                        file,
                        created,
                        offset,
                        gtids.text(),
                        transaction.steps(),
                        serverId,
                        transaction.writes().excusedUntil());
    }

    @Override
    public long order() {
        return order;
    }

    @Override
    public long lastRows() {
        return lastRows;
    }

    @Override
    public @Nullable String begunGtids() {
        return gtids.begun();
    }

    Cascades cascades() {
        return transaction.cascades();
    }

    UnloggedDdl unloggedDdl() {
        return transaction.unloggedDdl();
    }

    boolean betweenTransactions() {
        return !open && transaction.steps() == 0;
    }

    /**
     * Returns whether the event has been handled. If not, the event has only revealed a position between transactions,
     * and the caller must pass it again.
     */
    boolean handle(byte[] bytes) {
        ByteBuffer event = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        Instant at = Instant.ofEpochSecond(Integer.toUnsignedLong(event.getInt(0)));
        int type = Byte.toUnsignedInt(event.get(EventUnpacker.TYPE_AT));
        long end = Integer.toUnsignedLong(event.getInt(EventUnpacker.END_AT));
        event.position(EventUnpacker.HEADER);
        switch (type) {
            case ROTATE -> {
                long start = event.getLong();
                file = UTF_8.decode(event).toString();
                created = 0;
                moveTo(start);
                return true;
            }
            case FORMAT -> {
                created = at.getEpochSecond();
                if (resumed != null) {
                    resumed.checkGoesOnIn(file, created);
                    resumed = null;
                }
            }
            case GTID, TAGGED_GTID, ANONYMOUS_GTID, MARIADB_GTID -> {
                long start = end - event.getInt(EventUnpacker.LENGTH_AT);
                if (open || start > offset) {
                    // The last transaction had no end, or the server has passed over some that were read before.
                    if (open) {
                        commit();
                    }
                    moveTo(start);
                    return false;
                }
                begin(type, event);
            }
            case QUERY -> query(event, at);
            case XID -> commit();
            case XA_PREPARE -> {
                transaction.prepare(event.get() != 0);
                commit();
            }
            case TABLE_MAP -> transaction.map(event);
            case HEARTBEAT -> end = UTF_8.decode(event).toString().equals(file) ? end : 0;
            default -> {
                RowsType rows = RowsType.of(type).orElse(null);
                if (rows != null) {
                    lastRows = transaction.isDistributed() ? lastRows : order;
                    transaction.rows(rows, event, at);
                } else if (!HARMLESS.contains(type)) {
                    transaction.unknown(type);
                    // An incident has no event to end it.
                    if (standalone || !open) {
                        commit();
                    }
                }
            }
        }
        if (!open && end > offset) {
            moveTo(end);
        }
        return true;
    }

    private void begin(int type, ByteBuffer event) {
        open = true;
        standalone = true;
        if (type == MARIADB_GTID) {
            int flags = gtids.beginMariadb(event, Integer.toUnsignedLong(event.getInt(5)));
            standalone = (flags & 1) != 0;
            transaction.distributed((flags & 64) != 0);
            withoutEffect = standalone && Gtids.startsOrUndoesAlter(flags, event);
        } else if (type == GTID) {
            gtids.beginMySql(event);
        } else if (type == TAGGED_GTID) {
            gtids.beginTagged(event);
        }
    }

    private void query(ByteBuffer event, Instant at) {
        Statements.Statement statement = QueryEvents.read(event, at);
        SqlTokens tokens = statement.tokens();
        if (tokens.take("BEGIN")) {
            standalone = false;
        } else if (tokens.take("XA", "START")) {
            standalone = false;
            transaction.distributed(true);
        } else if (tokens.take("COMMIT")) {
            commit();
        } else if (tokens.take("ROLLBACK")) {
            transaction.rollBack();
            if (tokens.atEnd()) {
                commit();
            }
        } else {
            if (!withoutEffect) {
                transaction.statement(statement);
            }
            if (standalone) {
                commit();
            }
        }
    }

    private void commit() {
        open = false;
        gtids.end();
        transaction.end();
    }

    private void moveTo(long position) {
        offset = position;
        order = BinlogPosition.order(file, position);
    }
}
