package dev.landfall.formats.read;

import dev.landfall.formats.read.ColumnSums.Match;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows that have been taken for totals, beside the rows of the same shape that have not. Among a thousand orders of
 * a customer called Total, some equal a sum by chance, and only their share shows that.
 */
final class TotalCounter {

    private static final int MANY_ROWS = 20;

    private record Shape(TotalLabel label, boolean bare, boolean gaps) {}

    private static final class Rows {
        final BitSet totals = new BitSet();
        final BitSet gaps = new BitSet();
        long firstLine = Long.MAX_VALUE;
        long seen;
        long summed;
        int mostDigits;
    }

    private final Map<Shape, Rows> byShape = new HashMap<>();

    private Rows alike(TotalSigns signs) {
        return byShape.computeIfAbsent(new Shape(signs.label(), signs.isBare(), signs.hasGaps()), shape -> new Rows());
    }

    /** Counts a row that has signs of a total, whether or not it is one. */
    void see(TotalSigns signs) {
        alike(signs).seen++;
    }

    /**
     * Notes a total, and returns whether it is new.
     *
     * @param match null if it is no sum
     */
    boolean add(TotalSigns signs, int place, long line, @Nullable Match match) {
        Rows rows = alike(signs);
        if (rows.totals.get(place)) {
            return false;
        }
        rows.totals.set(place);
        rows.gaps.or(signs.gaps());
        rows.firstLine = Math.min(rows.firstLine, line);
        if (match != null) {
            rows.summed += match.rows();
            rows.mostDigits = Math.max(rows.mostDigits, match.digits());
        }
        return true;
    }

    /** The totals that chance does not explain. */
    Totals.Found found(ColumnSums sums) {
        BitSet places = new BitSet();
        long firstLine = Long.MAX_VALUE;
        for (Map.Entry<Shape, Rows> alike : byShape.entrySet()) {
            TotalLabel label = alike.getKey().label();
            Rows rows = alike.getValue();
            boolean real = label == TotalLabel.NONE
                    ? isMoreThanChance(rows, sums)
                    : label == TotalLabel.CERTAIN
                            || rows.totals.cardinality() * 2L >= rows.seen
                            || rows.summed * 2 >= sums.dataRows();
            if (real) {
                places.or(rows.totals);
                firstLine = Math.min(firstLine, rows.firstLine);
            }
        }
        return new Totals.Found(places, firstLine);
    }

    /** Totals with no label have only their sums to show, and each row of data with the same gap was a chance for one. */
    private static boolean isMoreThanChance(Rows rows, ColumnSums sums) {
        long chances = rows.gaps.stream().mapToLong(sums::blanks).min().orElse(0);
        boolean rare = rows.gaps.stream()
                .anyMatch(column -> sums.isFilled(column, 0.9) && sums.blanks(column) < rows.totals.cardinality());
        // The sum of many rows outgrows any one value, unless the amounts cancel each other.
        boolean unlikely =
                (!sums.anyNegative() && sums.dataRows() >= MANY_ROWS) || Math.pow(10, rows.mostDigits - 1) > chances;
        return rows.mostDigits > 0 && (rare || (unlikely && rows.summed * 2 >= sums.dataRows()));
    }
}
