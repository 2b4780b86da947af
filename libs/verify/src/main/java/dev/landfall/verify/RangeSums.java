package dev.landfall.verify;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;

/** For each range of the key's hash, the source's sum of row hashes less the target's. Thread-safe. */
final class RangeSums {
    static final int RANGES = 1 << 16;

    /** Each range has its sum's two halves, then its rows on both sides together. */
    private static final int CELLS = 3;

    private final AtomicLongArray cells = new AtomicLongArray(RANGES * CELLS);

    /** @param sign 1 for a row of the source, and -1 for one of the target */
    void add(HashedRow row, int sign) {
        int at = row.range() * CELLS;
        cells.addAndGet(at, sign * row.high());
        cells.addAndGet(at + 1, sign * row.low());
        cells.incrementAndGet(at + 2);
    }

    /** The ranges that differ, in groups of about so many rows at most. */
    List<BitSet> differing(long rowsAtOnce) {
        List<BitSet> groups = new ArrayList<>();
        long rows = 0;
        for (int range = 0; range < RANGES; range++) {
            int at = range * CELLS;
            if (cells.get(at) != 0 || cells.get(at + 1) != 0) {
                if (groups.isEmpty() || rows + cells.get(at + 2) > rowsAtOnce) {
                    groups.add(new BitSet());
                    rows = 0;
                }
                groups.get(groups.size() - 1).set(range);
                rows += cells.get(at + 2);
            }
        }
        return groups;
    }
}
