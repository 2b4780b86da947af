package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.ledger.ParkedBacklog;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** The ledger's parked messages, within the session's transaction. */
record ParkedMessages(Session session, LedgerSql sql) {
    /** Even escaped, this fits in the smallest packet that a MySQL server is likely to be limited to. */
    private static final int ROW_BYTES = 384 * 1024;

    /** The column {@code parked_at} is the time from which a message counts as late, so it is in the future for a gathered one. */
    void add(
            String stream,
            String tableKey,
            TablePath target,
            OffsetStore.PendingMessage pendingMessage,
            Duration expectedWait) {
        byte[] bytes = pendingMessage.bytes();
        long id = sql.dialect()
                .insert(
                        session,
                        sql.of(
                                "insert into @parked (stream, stream_partition, lane, target_schema, target_table, piece, size, message, parked_at) values (?, ?, ?, ?, ?, ?, ?, ?, "
                                        + sql.dialect().now() + " + interval '" + expectedWait.toSeconds()
                                        + "' second)"),
                        stream,
                        pendingMessage.partition(),
                        tableKey,
                        target.schema(),
                        target.name(),
                        pendingMessage.piece(),
                        bytes.length,
                        part(bytes, 0));
        for (int part = 1; (long) part * ROW_BYTES < bytes.length; part++) {
            session.execute(
                    sql.of("insert into @parked_parts (parked_id, part, bytes) values (?, ?, ?)"),
                    id,
                    part,
                    part(bytes, part));
        }
    }

    private static byte[] part(byte[] bytes, int part) {
        int from = part * ROW_BYTES;
        return Arrays.copyOfRange(bytes, from, from + Math.min(ROW_BYTES, bytes.length - from));
    }

    byte[] read(long id) {
        ByteBuffer message = session.first(
                        sql.of("select size, message from @parked where id = ?"),
                        row -> ByteBuffer.allocate(row.getInt(1)).put(row.getBytes(2)),
                        id)
                .orElseThrow(OffsetEntries::settledAlready);
        for (int part = 1; message.hasRemaining(); part++) {
            message.put(session.first(
                            sql.of("select bytes from @parked_parts where parked_id = ? and part = ?"),
                            row -> row.getBytes(1),
                            id,
                            part)
                    .orElseThrow(OffsetEntries::settledAlready));
        }
        return message.array();
    }

    TablePath target(long id) {
        return session.first(
                        sql.of("select target_schema, target_table from @parked where id = ?"), LedgerSql::target, id)
                .orElseThrow(OffsetEntries::settledAlready);
    }

    /** Fails unless all are still there. */
    void remove(List<Long> ids) {
        if (session.execute(sql.of("delete from @parked where id in " + LedgerSql.list(ids))) != ids.size()) {
            throw OffsetEntries.settledAlready();
        }
        session.execute(sql.of("delete from @parked_parts where parked_id in " + LedgerSql.list(ids)));
    }

    List<ParkedBacklog> backlogs() {
        String table = "target_schema, target_table, stream, lane";
        return session.query(
                sql.of("select count(*), sum(size), " + table + " from @parked group by " + table + " order by "
                        + table),
                row -> new ParkedBacklog(
                        row.getString("stream"),
                        row.getString("lane"),
                        LedgerSql.target(row),
                        row.getLong(1),
                        row.getLong(2)));
    }
}
