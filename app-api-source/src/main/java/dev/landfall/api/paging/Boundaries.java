package dev.landfall.api.paging;

import static java.util.Objects.requireNonNull;

import dev.landfall.api.reply.Page;
import dev.landfall.api.reply.PaginationFields;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The records on either side of each boundary between numbered pages.
 *
 * <p>When a record is deleted from a page that has been read, the rest move up, and the first of the next page slips
 * over the boundary unread. A second reading shows it, between two records that were neighbours in the first.
 */
final class Boundaries {
    /** A few are kept on each side, so that a boundary's own record may be deleted later without an alarm. */
    private static final int KEPT = 8;

    /** @param head the hashes of the page's first keys, and {@code tail} those of its last */
    private record Ends(List<Long> head, List<Long> tail, long digest, long records, boolean overlapsPrevious) {}

    private final NavigableMap<Long, Ends> pages = new TreeMap<>();
    private Set<Long> previousKeys = Set.of();

    void add(long number, Page page) {
        List<Long> keys = List.copyOf(page.keys());
        if (keys.isEmpty()) {
            return;
        }
        int kept = Math.min(KEPT, keys.size());
        pages.put(
                number,
                new Ends(
                        List.copyOf(keys.subList(0, kept)),
                        List.copyOf(keys.subList(keys.size() - kept, keys.size())),
                        page.digest(),
                        page.records(),
                        previousKeys.contains(keys.get(0))));
        previousKeys = page.keys();
    }

    /**
     * Reads the pages again, and returns whether a record lay hidden at a boundary, or may have.
     *
     * @param limit the size of page that was asked for, or 0
     * @param reread gives the page of a number, or null if the list now ends before it
     */
    boolean hideARecord(int limit, LongFunction<@Nullable Page> reread) {
        long largest = pages.values().stream().mapToLong(Ends::records).max().orElse(0);
        long fullSize = pages.size() > 1 || PaginationFields.isUsualPageSize(largest) ? largest : limit;
        Map<Long, Long> pageEndingWith = new HashMap<>();
        Map<Long, Long> pageBefore = new HashMap<>();
        pages.forEach((number, ends) -> {
            Map.Entry<Long, Ends> next = pages.higherEntry(number);
            // What follows a short last page has been added since, and pages that overlap have no gap.
            if (next == null ? ends.records() >= fullSize : !next.getValue().overlapsPrevious()) {
                pageEndingWith.put(ends.tail().get(ends.tail().size() - 1), number);
                if (next != null) {
                    pageBefore.put(next.getValue().head().get(0), number);
                }
            }
        });
        if (pageEndingWith.isEmpty()) {
            return false;
        }
        Set<Long> changed = new HashSet<>();
        Long previous = null;
        for (Map.Entry<Long, Ends> first : pages.entrySet()) {
            Page page = reread.apply(first.getKey());
            if (page == null) {
                return !first.getKey().equals(pages.lastKey());
            }
            if (page.digest() != first.getValue().digest()) {
                changed.add(first.getKey());
            }
            for (Long key : page.keys()) {
                if (previous != null) {
                    Long ended = pageEndingWith.get(previous);
                    Long before = pageBefore.get(key);
                    if ((ended != null && changed.contains(ended) && !isAround(ended, key))
                            || (before != null && changed.contains(before) && !isAround(before, previous))) {
                        return true;
                    }
                }
                previous = key;
            }
        }
        return false;
    }

    /** Whether the first reading had this key near the boundary after a page. */
    private boolean isAround(long number, Long key) {
        Map.Entry<Long, Ends> next = pages.higherEntry(number);
        return requireNonNull(pages.get(number)).tail().contains(key)
                || (next != null && next.getValue().head().contains(key));
    }
}
