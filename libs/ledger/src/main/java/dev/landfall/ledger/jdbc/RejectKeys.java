package dev.landfall.ledger.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.schema.TablePath;
import dev.landfall.jdbc.connection.Session;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A table's open rejects, by their rows' keys. */
record RejectKeys(Session session, LedgerSql sql, TablePath target) {
    private static final String OPEN =
            " from @rejects r join @loads l on l.id = r.load_id where r.state = 'open' and " + LedgerSql.TARGET_IS;
    private static final int KEYS_AT_ONCE = 1000;

    private record Found(long id, long loadId, long position, String key) {}

    long each(long afterId, Consumer<String> keys) {
        AtomicLong last = new AtomicLong(afterId);
        session.stream(
                sql.of("select r.id, r.row_key" + OPEN + " and r.id > ?"),
                row -> {
                    last.accumulateAndGet(row.getLong(1), Math::max);
                    keys.accept(new String(row.getBytes(2), UTF_8));
                },
                target.schema(),
                target.name(),
                afterId);
        return last.get();
    }

    void overtake(Map<String, Long> lastPositions) {
        long latest = session.number(
                sql.of("select published_load from @tables where " + LedgerSql.TARGET_IS),
                target.schema(),
                target.name());
        List<String> digests = lastPositions.keySet().stream()
                .map(key -> "'" + Digest.of(key) + "'")
                .toList();
        for (int from = 0; from < digests.size(); from += KEYS_AT_ONCE) {
            List<Long> overtaken = session
                    .query(
                            sql.of("select r.id, r.load_id, r.row_position, r.row_key" + OPEN + " and r.row_digest in ("
                                    + String.join(
                                            ", ", digests.subList(from, Math.min(from + KEYS_AT_ONCE, digests.size())))
                                    + ")"),
                            row -> new Found(
                                    row.getLong(1), row.getLong(2), row.getLong(3), new String(row.getBytes(4), UTF_8)),
                            target.schema(),
                            target.name())
                    .stream()
                    .filter(reject -> reject.loadId() != latest
                            || reject.position() < lastPositions.getOrDefault(reject.key(), 0L))
                    .map(Found::id)
                    .toList();
            if (!overtaken.isEmpty()) {
                session.execute(
                        sql.of("update @rejects set state = 'obsolete' where id in " + LedgerSql.list(overtaken)));
            }
        }
    }
}
