package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Digest;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.OffsetStore;
import dev.landfall.ledger.Offsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Reads and writes one stream's offsets, within the session's transaction. */
record OffsetEntries(Session session, LedgerSql sql, String stream, long runId) {
    static final String PARTITION_IS = "stream = ? and stream_partition = ?";
    private static final String TABLE_IS = PARTITION_IS + " and lane = ?";
    private static final String CHECKPOINT_IS = "stream = ? and name_digest = ?";
    /** Stands for a run in entries that hold whichever run reads the partitions. */
    static final long ANY_READER = -1;

    private static final long NOBODY = 0;
    private static final long NOWHERE = -1;

    Map<String, Long> take(String partition) {
        Optional<Long> holder = holder(partition, "");
        if (holder.isEmpty()) {
            insert(partition, OffsetStore.ALL_TABLES, NOWHERE);
        } else if (holder.get() != runId) {
            // A frozen process would keep its locks for as long as its connections last.
            new TableLocks(session, sql).endSessionsOf(holder.get());
        }
        session.execute(
                sql.of("update @offsets set run_id = ? where " + TABLE_IS),
                runId,
                stream,
                partition,
                OffsetStore.ALL_TABLES);
        return session.map(
                sql.of("select lane, next_offset from @offsets where next_offset >= 0 and " + PARTITION_IS),
                row -> row.getString(1),
                row -> row.getLong(2),
                stream,
                partition);
    }

    void claim(String partition, Set<Long> earlier) {
        holder(partition, "")
                .filter(holder -> !earlier.contains(holder))
                .ifPresent(holder -> new TableLocks(session, sql)
                        .checkFree("The job \"" + stream + "\"", holder, !earlier.isEmpty()));
        take(partition);
    }

    Optional<String> checkpoint(String name) {
        return session.first(
                sql.of("select content from @checkpoints where " + CHECKPOINT_IS),
                row -> new String(row.getBytes(1), UTF_8),
                stream,
                Digest.of(name));
    }

    private void keep(Offsets.Checkpoint checkpoint) {
        byte[] content = checkpoint.content().getBytes(UTF_8);
        String digest = Digest.of(checkpoint.name());
        sql.dialect().checkSize(session, "The checkpoint of " + stream, content.length);
        if (session.test(
                sql.of("select exists (select 1 from @checkpoints where " + CHECKPOINT_IS + ")"), stream, digest)) {
            session.execute(
                    sql.of("update @checkpoints set content = ? where " + CHECKPOINT_IS), content, stream, digest);
        } else {
            session.execute(
                    sql.of("insert into @checkpoints (stream, name_digest, name, content) values (?, ?, ?, ?)"),
                    stream,
                    digest,
                    checkpoint.name().getBytes(UTF_8),
                    content);
        }
    }

    void leave(String partition) {
        session.execute(
                sql.of("update @offsets set run_id = ? where run_id = ? and " + PARTITION_IS),
                NOBODY,
                runId,
                stream,
                partition);
    }

    void advance(String partition, long next) {
        fence(partition);
        set(partition, OffsetStore.ALL_TABLES, next);
        session.execute(
                sql.of("delete from @offsets where lane <> '' and next_offset <= ? and " + PARTITION_IS),
                next,
                stream,
                partition);
    }

    void rewind(String partition, long next) {
        advance(partition, next);
        session.execute(sql.of("delete from @offsets where lane <> '' and " + PARTITION_IS), stream, partition);
    }

    void inherit(String partition, Predicate<String> gone) {
        fence(partition);
        for (String earlier :
                session.texts(sql.of("select stream_partition from @offsets where stream = ? and lane = ''"), stream)) {
            if (gone.test(earlier)) {
                session.execute(sql.of("delete from @offsets where " + PARTITION_IS), stream, earlier);
                session.execute(
                        sql.of("update @parked set stream_partition = ? where " + PARTITION_IS),
                        partition,
                        stream,
                        earlier);
            }
        }
    }

    /**
     * Records the messages as consumed. Fails if any was recorded before, as happens when the reply to a commit was
     * lost.
     */
    void settle(Offsets offsets) {
        for (Offsets.Span span : offsets.spans()) {
            fence(span.partition());
            Optional<Long> next = session.first(
                    sql.of("select next_offset from @offsets where " + TABLE_IS),
                    row -> row.getLong(1),
                    stream,
                    span.partition(),
                    offsets.tableKey());
            if (next.isEmpty()) {
                insert(span.partition(), offsets.tableKey(), span.next());
            } else if (next.get() <= span.first()) {
                set(span.partition(), offsets.tableKey(), span.next());
            } else {
                throw settledAlready();
            }
        }
        Optional.ofNullable(offsets.checkpoint()).ifPresent(this::keep);
        fenceParked(offsets, new ParkedMessages(session, sql)::remove);
    }

    /** Fences the partitions of the parked messages, and hands over their ids a thousand at a time. */
    private void fenceParked(Offsets offsets, Consumer<List<Long>> then) {
        for (int from = 0; from < offsets.unparked().size(); from += 1000) {
            List<Long> ids = offsets.unparked()
                    .subList(from, Math.min(from + 1000, offsets.unparked().size()));
            session.texts(sql.of("select distinct stream_partition from @parked where id in " + LedgerSql.list(ids)))
                    .forEach(this::fence);
            then.accept(ids);
        }
    }

    static LandfallException settledAlready() {
        return LandfallException.retryable("Some of these messages have landed already.");
    }

    /** Fails unless the run reads all partitions of these messages, and keeps it so until the transaction ends. */
    void fence(Offsets offsets) {
        offsets.spans().forEach(span -> fence(span.partition()));
        fenceParked(offsets, ids -> {});
    }

    private void fence(String partition) {
        if (runId != ANY_READER
                && holder(partition, " " + sql.dialect().shareLock()).orElse(NOBODY) != runId) {
            throw LandfallException.retryable("Another instance has taken over the partition " + partition + ".");
        }
    }

    private Optional<Long> holder(String partition, String lock) {
        return session.first(
                sql.of("select run_id from @offsets where " + TABLE_IS + lock),
                row -> row.getLong(1),
                stream,
                partition,
                OffsetStore.ALL_TABLES);
    }

    private void insert(String partition, String tableKey, long next) {
        session.execute(
                sql.of(
                        "insert into @offsets (stream, stream_partition, lane, next_offset, run_id) values (?, ?, ?, ?, ?)"),
                stream,
                partition,
                tableKey,
                next,
                runId);
    }

    private void set(String partition, String tableKey, long next) {
        session.execute(
                sql.of("update @offsets set next_offset = ? where " + TABLE_IS), next, stream, partition, tableKey);
    }
}
