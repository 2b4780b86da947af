package dev.landfall.engine.plan;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks in a source for the rows that a cursor has loaded last. A server that was filled from an earlier dump has most of
 * the copy's rows, but not those, and the cursor would skip the rows that it has in their place.
 */
final class NewestRows {
    private static final int ROWS = 100;
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]+(\\.[0-9]+)?");

    /** What the source has under the key of a copied row, from the least alike to the most. */
    private enum Match {
        NONE,
        ANOTHER_ROW,
        /** Most of its values are the same, as after an update that the cursor does not see. */
        SIMILAR_ROW,
        /** It is unchanged, or has changed so that the cursor will find it. */
        SAME_ROW
    }

    private final List<Integer> key;
    private final int cursor;
    private final Comparator<List<@Nullable String>> byCursor;

    /** The key and the cursor must be among the columns. */
    NewestRows(List<String> columns, List<String> key, String cursor) {
        int place = columns.indexOf(cursor);
        this.key = key.stream().map(columns::indexOf).toList();
        this.cursor = place;
        this.byCursor = (one, other) -> compare(requireNonNull(one.get(place)), requireNonNull(other.get(place)));
    }

    /**
     * Reads both tables whole.
     *
     * @param sameFiles whether there is other evidence of the same data, so that rows may since have been deleted or updated
     */
    boolean areIn(ComparedRows source, ComparedRows copy, boolean sameFiles) {
        List<List<@Nullable String>> newest = newest(copy);
        Map<List<@Nullable String>, Match> matches = matches(newest, source);
        List<List<@Nullable String>> candidates = newest.stream()
                .filter(row -> !sameFiles || matches.containsKey(keyOf(row)))
                .toList();
        List<Match> last = candidates.stream()
                .takeWhile(row -> byCursor.compare(row, candidates.get(0)) == 0)
                .map(row -> matches.getOrDefault(keyOf(row), Match.NONE))
                .toList();
        Match needed = sameFiles ? Match.SIMILAR_ROW : Match.SAME_ROW;
        return 2 * last.stream().filter(match -> match.compareTo(needed) >= 0).count() >= last.size();
    }

    /** The newest comes first. */
    private List<List<@Nullable String>> newest(ComparedRows copy) {
        PriorityQueue<List<@Nullable String>> newest = new PriorityQueue<>(byCursor);
        copy.forEach(row -> {
            if (row.get(cursor) != null) {
                newest.add(row);
            }
            if (newest.size() > ROWS) {
                newest.remove();
            }
        });
        return newest.stream().sorted(byCursor.reversed()).toList();
    }

    /** The best match for each of these rows' keys that the source has. */
    private Map<List<@Nullable String>, Match> matches(List<List<@Nullable String>> newest, ComparedRows source) {
        Map<List<@Nullable String>, List<@Nullable String>> byKey = new HashMap<>();
        newest.forEach(row -> byKey.putIfAbsent(keyOf(row), row));
        Map<List<@Nullable String>, Match> matches = new HashMap<>();
        source.forEach(row -> {
            List<@Nullable String> copied = byKey.get(keyOf(row));
            if (copied != null) {
                matches.merge(keyOf(row), match(copied, row), (one, other) -> one.compareTo(other) > 0 ? one : other);
            }
        });
        return matches;
    }

    private Match match(List<@Nullable String> copied, List<@Nullable String> row) {
        if (row.equals(copied) || (row.get(cursor) != null && byCursor.compare(row, copied) > 0)) {
            return Match.SAME_ROW;
        }
        long changed = IntStream.range(0, row.size())
                .filter(column -> !Objects.equals(row.get(column), copied.get(column)))
                .count();
        return 2 * changed < row.size() - key.size() ? Match.SIMILAR_ROW : Match.ANOTHER_ROW;
    }

    private List<@Nullable String> keyOf(List<@Nullable String> row) {
        return key.stream().<@Nullable String>map(row::get).toList();
    }

    /** The texts of dates and times sort as their values do. */
    private static int compare(String one, String other) {
        return NUMBER.matcher(one).matches() && NUMBER.matcher(other).matches()
                ? new BigDecimal(one).compareTo(new BigDecimal(other))
                : one.compareTo(other);
    }
}
