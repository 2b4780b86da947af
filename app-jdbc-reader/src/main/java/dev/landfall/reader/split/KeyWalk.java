package dev.landfall.reader.split;

import dev.landfall.jdbc.connection.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * Finds bounds by stepping through a key in the server's order. Each bound is a row that the server found to be above
 * the one before, by the same comparison that will read the ranges, so no range can overlap another.
 */
final class KeyWalk {
    private final Session session;
    private final Rows rows;
    private final SplitKey key;
    private final boolean unique;

    KeyWalk(Session session, Rows rows, SplitKey key, boolean unique) {
        this.session = session;
        this.rows = key.present(rows);
        this.key = key;
        this.unique = unique;
    }

    /** The bounds between at most that many ranges, for the given number of rows with a key. */
    List<List<String>> bounds(int ranges, long count) {
        List<List<String>> bounds = new ArrayList<>();
        List<String> start = keyAt(rows, 0, false).orElse(List.of());
        long tied = tiedWith(start);
        long ahead = count - tied;
        while (bounds.size() < ranges - 1) {
            long share = Math.max(1, (tied + ahead) / (ranges - bounds.size()));
            long offset = Math.max(0, share - tied);
            Rows rest = key.narrow(rows, Relation.Operator.ABOVE, start);
            Optional<List<String>> found = keyAt(rest, offset, false);
            boolean unfit = found.isPresent() && found.get().isEmpty();
            if (unfit) {
                found = keyAt(rest, offset, true);
            }
            if (found.isEmpty() || found.get().isEmpty()) {
                break;
            }
            start = found.get();
            bounds.add(start);
            tied = tiedWith(start);
            ahead -= unique && !unfit
                    ? offset + 1
                    : key.narrow(rest, Relation.Operator.AT_MOST, start).count(session);
        }
        return bounds;
    }

    private long tiedWith(List<String> bound) {
        if (bound.isEmpty()) {
            return 0;
        }
        return unique
                ? 1
                : key.narrow(key.narrow(rows, Relation.Operator.AT_LEAST, bound), Relation.Operator.AT_MOST, bound)
                        .count(session);
    }

    /**
     * Nothing past the last row, and an empty list for a key that cannot be written back exactly.
     *
     * @param orNextFit whether to pass over such keys, which costs a look at all that follow
     */
    private Optional<List<String>> keyAt(Rows among, long offset, boolean orNextFit) {
        StringJoiner inner = new StringJoiner(", ");
        StringJoiner order = new StringJoiner(", ");
        StringJoiner outer = new StringJoiner(", ");
        StringJoiner fit = new StringJoiner(" and ");
        StringJoiner keys = new StringJoiner(", ");
        int width = key.columns().size();
        for (int i = 1; i <= width; i++) {
            SplitColumn column = key.columns().get(i - 1);
            inner.add(column.expression() + " as k" + i);
            order.add(Integer.toString(i));
            outer.add(column.text().apply("k" + i));
            fit.add(column.text().apply("k" + i) + " is not null");
            keys.add("k" + i);
        }
        String sql = "select %s from (%s order by %s limit %s offset %s) bound%s"
                .formatted(
                        outer,
                        among.select(inner.toString()),
                        order,
                        orNextFit ? Integer.MAX_VALUE : 1,
                        offset,
                        orNextFit ? " where " + fit + " order by " + keys + " limit 1" : "");
        return session.first(sql, row -> {
            List<String> bound = new ArrayList<>();
            for (int i = 1; i <= width; i++) {
                String text = row.getString(i);
                // A driver puts U+FFFD for bytes that are not UTF-8.
                if (text == null || text.indexOf('\uFFFD') >= 0) {
                    return List.of();
                }
                bound.add(text);
            }
            return bound;
        });
    }
}
