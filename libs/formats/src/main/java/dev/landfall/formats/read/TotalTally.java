package dev.landfall.formats.read;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * The rows that have been taken for totals, beside the rows of the same shape that have not. Among a thousand orders of
 * a customer called Total, some equal a sum by chance, and only their share shows that.
 */
final class TotalTally {

    private record Shape(TotalLabel label, boolean bare, boolean gaps) {}

    private static final class Rows {
        final BitSet totals = new BitSet();
        final BitSet gaps = new BitSet();
        long firstLine = Long.MAX_VALUE;
        long seen;
        long summed;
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
     * Notes a total, and tells whether it is new.
     *
     * @param summed how many rows it is the sum of
     */
    boolean add(TotalSigns signs, int place, long line, long summed) {
        Rows rows = alike(signs);
        if (rows.totals.get(place)) {
            return false;
        }
        rows.totals.set(place);
        rows.gaps.or(signs.gaps());
        rows.firstLine = Math.min(rows.firstLine, line);
        rows.summed += summed;
        return true;
    }

    /** The totals that chance does not explain. */
    Totals.Found found(ColumnSums sums) {
        BitSet places = new BitSet();
        long firstLine = Long.MAX_VALUE;
        for (Map.Entry<Shape, Rows> alike : byShape.entrySet()) {
            TotalLabel label = alike.getKey().label();
            Rows rows = alike.getValue();
            boolean shapeIsRare = label == TotalLabel.NONE
                    ? rows.gaps.stream().anyMatch(column -> sums.isFilled(column, 0.9))
                    : label == TotalLabel.CERTAIN || rows.totals.cardinality() * 2L >= rows.seen;
            if (shapeIsRare || rows.summed * 2 >= sums.dataRows()) {
                places.or(rows.totals);
                firstLine = Math.min(firstLine, rows.firstLine);
            }
        }
        return new Totals.Found(places, firstLine);
    }
}
