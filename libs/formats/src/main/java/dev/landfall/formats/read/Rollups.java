package dev.landfall.formats.read;

import dev.landfall.formats.read.ColumnSums.Match;
import dev.landfall.formats.read.ColumnSums.Prefix;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds subtotals that stand apart from their rows, as those of an unsorted ROLLUP or CUBE do. The rows that leave the
 * same keys empty then add up to just what the full rows do.
 */
final class Rollups {

    /** The keys are looked for among so many of the first columns. */
    private static final int KEYS = 6;

    /** Each level takes a bit for each row, so a longer table is given up. */
    private static final int MOST_ROWS = 5_000_000;

    private static final class Level {
        final double[] sums;
        final BitSet places = new BitSet();
        final long firstLine;

        Level(int width, long firstLine) {
            this.sums = new double[width];
            this.firstLine = firstLine;
        }
    }

    private final ColumnSums sums;
    private final int columns;
    private final Prefix fullRows;
    private final Map<Integer, Level> byEmptyKeys = new HashMap<>();

    Rollups(ColumnSums sums, int columns) {
        this.sums = sums;
        this.columns = columns;
        this.fullRows = sums.prefix();
    }

    /** Takes the row that was added to the sums last. */
    void see(int place, long line) {
        if (place >= MOST_ROWS) {
            byEmptyKeys.clear();
            return;
        }
        int empty = 0;
        for (int column = Math.min(KEYS, columns) - 1; column >= 0; column--) {
            empty = empty * 2 + (sums.isBlank(column) ? 1 : 0);
        }
        if (empty != 0) {
            Level level = byEmptyKeys.computeIfAbsent(empty, keys -> new Level(columns * Amounts.READINGS, line));
            level.places.set(place);
            sums.moveLastRow(fullRows, level.sums);
        }
    }

    Totals.Found found() {
        Totals.Found found = Totals.Found.none();
        for (Level level : byEmptyKeys.values()) {
            Match match = sums.match(level.sums, fullRows, false);
            // Two halves of an ordinary table can have nearly the same sum.
            if (match.isTelling() && level.places.cardinality() * 4L <= match.rows() * 3) {
                found = found.and(new Totals.Found(level.places, level.firstLine));
            }
        }
        return found;
    }
}
