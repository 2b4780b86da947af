package dev.landfall.api.paging;

import dev.landfall.api.reply.Page;
import java.util.HashSet;
import java.util.Set;

/** Counts the records of a pull against what its replies say there are. */
final class RecordCounter {
    /** Pages slide over their neighbours, so only the latest keys are kept: this many, and up to as many again. */
    private static final int MOST_KEYS = 100_000;

    private Set<Long> keys = new HashSet<>();
    private Set<Long> olderKeys = Set.of();
    private boolean twins;
    private boolean vague;
    private final Set<Long> contents = new HashSet<>();
    private long records;
    private long repeats;
    private long firstSize;
    private long lastSize;
    private long largestSize;
    private long firstTotal = -1;
    private long lastTotal = -1;

    boolean hasHad(Page page) {
        return page.records() > 0 && contents.contains(page.digest());
    }

    /** @param sliding whether a key that comes again means that the pages have slid over one another */
    void add(Page page, boolean sliding) {
        boolean first = records == 0;
        // Some servers count only for the first page, and say 0 on the others.
        page.signs()
                .total()
                .filter(total -> total > 0 && (first || page.records() > 0))
                .ifPresent(total -> {
                    lastTotal = total;
                    vague = page.signs().hasVagueTotal();
                    firstTotal = firstTotal < 0 ? total : firstTotal;
                });
        if (page.records() == 0) {
            return;
        }
        contents.add(page.digest());
        records += page.records();
        lastSize = page.records();
        firstSize = first ? lastSize : firstSize;
        largestSize = Math.max(largestSize, lastSize);
        if (sliding) {
            repeats += page.keys().stream()
                    .filter(key -> keys.contains(key) || olderKeys.contains(key))
                    .count();
            if (keys.size() >= MOST_KEYS) {
                olderKeys = keys;
                keys = new HashSet<>();
            }
            keys.addAll(page.keys());
        }
    }

    long records() {
        return records;
    }

    long distinct() {
        return records - repeats();
    }

    /** The records that an earlier page had too. */
    long repeats() {
        return twins ? 0 : repeats;
    }

    /** The list is known to hold records that are alike, so one that comes again means nothing. */
    void allowTwins() {
        twins = true;
    }

    /** The least that there were at any time of the pull; negative if the replies do not say. */
    long total() {
        return Math.min(firstTotal, lastTotal);
    }

    boolean fallsShort() {
        return distinct() < total();
    }

    boolean hasReachedTotal() {
        return total() >= 0 && !fallsShort() && (hasTrueTotal() || (!vague && contents.size() <= 1));
    }

    /** Whether there is a total which is surely the list's. One that the first page reaches may be just that page's. */
    private boolean hasTrueTotal() {
        return firstTotal > firstSize;
    }

    /** A full page that reaches the total is not enough, since some servers count only up to a round number. */
    boolean isSurelyOver() {
        return hasTrueTotal() && distinct() == lastTotal && lastSize < largestSize;
    }

    /** Whether the last page had fewer records than an earlier one, or being the only one, fewer than were asked for. */
    boolean endsShort(int limit) {
        return records > 0 && lastSize < (contents.size() > 1 ? largestSize : limit);
    }

    boolean hasShrunk() {
        return hasTrueTotal() && lastTotal < firstTotal;
    }

    /** Whether records have moved between pages, so that one may have slipped into a page that was read already. */
    boolean hasShifted() {
        boolean grew = hasTrueTotal() && lastTotal - firstTotal >= repeats();
        return repeats() > 0 && !grew;
    }
}
