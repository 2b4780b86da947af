package dev.landfall.ledger.jdbc;

import dev.landfall.connector.schema.ControlColumns;
import dev.landfall.jdbc.connection.Session;
import dev.landfall.ledger.Load;
import dev.landfall.ledger.Purpose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Updates a table's earlier rejects when a load ends. A reject keeps its id for as long as its row stays bad, so that a
 * file of exported rejects does not go out of date.
 */
record RejectSettlement(Session session, LedgerSql sql, Load load) {
    private record Entry(
            long id,
            String content,
            int split,
            long position,
            @Nullable String column,
            String reason,
            boolean atPublish) {}

    private static final String ENTRIES =
            "select r.id, r.content_digest, r.split, r.row_position, r.column_name, r.reason, r.at_publish from @rejects r";

    private static final String REPLAYED_WITHOUT_KEY = "state = 'replayed' and length(row_key) = 0";

    /** A reject is obsolete once its slice has been replaced, or its row has been rejected again. */
    void published(Purpose.Sync sync, boolean tableIsNew) {
        retireUnpublished();
        String replaced = sync.replaced();
        if (tableIsNew || "".equals(replaced)) {
            // The replayed rows are gone, so their rejects must not stand in for those that are found again.
            retire(REPLAYED_WITHOUT_KEY, "true");
        }
        if (replaced != null) {
            retireOfLoads("(? = '' or replaced = ?)", replaced, replaced);
            return;
        }
        carryOver(sync.position() != null
                && sync.origin() != null
                && sync.origin().key().isEmpty());
        mark(
                "obsolete",
                session.query(
                        sql.of("select distinct earlier.id from @rejects later"
                                + " join @rejects earlier on earlier.row_digest = later.row_digest"
                                + " join @loads l on l.id = earlier.load_id"
                                + " where later.load_id = ? and l.id <> later.load_id and earlier.state = 'open'"
                                + " and l.job = ? and " + LedgerSql.TARGET_IS),
                        row -> row.getLong(1),
                        load.id(),
                        load.purpose().job().fingerprint(),
                        load.target().schema(),
                        load.target().name()));
    }

    /**
     * The rejects of a failed load show what to correct at the source. They are obsolete once the next load has read
     * the source again.
     */
    void retireUnpublished() {
        retireOfLoads("state = 'failed'");
    }

    /** Makes obsolete the open rejects of the table's other loads that meet a condition. */
    private void retireOfLoads(String condition, Object... parameters) {
        retire("state = 'open'", condition, parameters);
    }

    private void retire(String rejects, String condition, Object... parameters) {
        session.execute(
                sql.of("update @rejects set state = 'obsolete' where " + rejects
                        + " and load_id in (select id from @loads where " + LedgerSql.TARGET_IS + " and id <> ? and "
                        + condition + ")"),
                Stream.concat(Stream.of(load.target().schema(), load.target().name(), load.id()), Stream.of(parameters))
                        .toArray());
    }

    void mark(String state, Collection<Long> rejects) {
        session.executeBatch(
                sql.of("update @rejects set state = ? where id = ?"),
                rejects.stream()
                        .map(id -> Arrays.<@Nullable Object>asList(state, id))
                        .toList());
    }

    /** Settles the rejects whose rows this load replayed. One whose row was refused again only gets the new reason. */
    void replayed(List<Long> ids) {
        Set<Long> written = new LinkedHashSet<>(ids);
        List<List<@Nullable Object>> reasons = new ArrayList<>();
        for (Entry again : entries(" where r.load_id = ?", load.id())) {
            Long id = ids.get(Math.toIntExact(again.position()) - 1);
            written.remove(id);
            reasons.add(Arrays.asList(again.column(), again.reason(), id));
        }
        session.executeBatch(sql.of("update @rejects set column_name = ?, reason = ? where id = ?"), reasons);
        session.execute(sql.of("delete from @rejects where load_id = ?"), load.id());
        mark("replayed", written);
    }

    /**
     * Where this load has rejected the same row as an earlier load, moves the earlier reject to this load in place of
     * the new one.
     *
     * @param replayedToo whether a reject that was replayed stays replayed, as it must where no key would stop a second
     *     copy
     */
    private void carryOver(boolean replayedToo) {
        Map<String, Deque<Long>> earlier = new HashMap<>();
        entries(
                        " join @loads l on l.id = r.load_id where r.row_digest in (select row_digest from @rejects where load_id = ?)"
                                + " and l.id <> ? and l.job = ? and " + LedgerSql.TARGET_IS
                                + (replayedToo ? " and r.state <> 'obsolete'" : " and r.state = 'open'")
                                + " order by r.id",
                        load.id(),
                        load.id(),
                        load.purpose().job().fingerprint(),
                        load.target().schema(),
                        load.target().name())
                .forEach(entry -> earlier.computeIfAbsent(entry.content(), content -> new ArrayDeque<>())
                        .add(entry.id()));
        if (earlier.isEmpty()) {
            return;
        }
        List<List<@Nullable Object>> moved = new ArrayList<>();
        List<List<@Nullable Object>> repeats = new ArrayList<>();
        for (Entry later : entries(" where r.load_id = ? order by r.id", load.id())) {
            Deque<Long> twins = earlier.get(later.content());
            if (twins != null && !twins.isEmpty()) {
                moved.add(Arrays.asList(
                        load.id(),
                        later.split(),
                        later.position(),
                        later.column(),
                        later.reason(),
                        later.atPublish(),
                        twins.remove()));
                repeats.add(List.of(later.id()));
            }
        }
        session.executeBatch(
                sql.of(
                        "update @rejects set load_id = ?, split = ?, row_position = ?, column_name = ?, reason = ?, at_publish = ? where id = ?"),
                moved);
        session.executeBatch(sql.of("delete from @rejects where id = ?"), repeats);
    }

    void superseded(Set<String> files) {
        List<Long> obsolete = session.query(
                sql.of(
                        "select r.id, r.row_json from @rejects r join @loads l on l.id = r.load_id where r.state <> 'obsolete' and l.id <> ? and "
                                + LedgerSql.TARGET_IS),
                row -> files.contains(LedgerSql.JSON
                                .readTree(row.getBytes(2))
                                .path(ControlColumns.SOURCE_FILE.name())
                                .asString(""))
                        ? row.getLong(1)
                        : -1,
                load.id(),
                load.target().schema(),
                load.target().name());
        mark("obsolete", obsolete.stream().filter(id -> id >= 0).toList());
    }

    private List<Entry> entries(String rest, Object... parameters) {
        return session.query(
                sql.of(ENTRIES + rest),
                row -> new Entry(
                        row.getLong(1),
                        row.getString(2),
                        row.getInt(3),
                        row.getLong(4),
                        row.getString(5),
                        row.getString(6),
                        row.getBoolean(7)),
                parameters);
    }
}
