package dev.landfall.formats.read;

import dev.landfall.formats.read.ColumnSums.Match;
import dev.landfall.formats.read.ColumnSums.Prefix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Finds subtotals that stand above their rows, as a pivot table's do. They need have no label and no empty cell, so they
 * count only if the whole table falls into groups that each add up to their first row.
 */
final class GroupHeads {

    /** An ordinary table's first group never adds up, and is given up after so many rows. */
    private static final int LARGEST_GROUP = 10_000;

    @SuppressWarnings("ArrayRecordComponent")
    private record Head(int place, double[] values, Prefix after) {}

    private final int levels;
    private final List<Head> open = new ArrayList<>();
    private final BitSet places = new BitSet();
    private long firstLine;
    private int members;
    private int tellingGroups;
    private double[] lastTelling = {};
    private boolean givenUp;

    /** @param levels how many subtotals stand above each row of data */
    GroupHeads(int levels) {
        this.levels = levels;
    }

    /** Takes the row that was added to the sums last, unless it has changed none. */
    void see(ColumnSums sums, int place, long line) {
        if (givenUp) {
            return;
        }
        if (open.size() < levels) {
            double[] values = sums.lastRow();
            open.forEach(outer -> outer.after().leaveOut(values));
            open.add(new Head(place, values, sums.prefix()));
            firstLine = places.isEmpty() ? line : firstLine;
            places.set(place);
            members = 0;
            return;
        }
        givenUp = ++members > LARGEST_GROUP;
        while (!open.isEmpty()) {
            Head head = open.get(open.size() - 1);
            Match match = sums.match(head.values(), head.after(), false);
            if (!match.isWhole()) {
                return;
            }
            // Equal neighbours and sums of one digit come by chance.
            if (open.size() == levels && members > 1 && match.digits() > 1) {
                // So do the multiples of one price, again and again.
                tellingGroups += Arrays.equals(head.values(), lastTelling) ? 0 : 1;
                lastTelling = head.values();
            }
            open.remove(open.size() - 1);
        }
    }

    /**
     * The subtotals, or none if the table is not made of such groups.
     *
     * @param known the totals that other signs have shown, such as a grand total below the last group
     */
    Totals.Found found(BitSet known) {
        boolean whole = !givenUp
                && tellingGroups > 1
                && (open.isEmpty() || (known.get(open.get(0).place()) && members == 0));
        return whole ? new Totals.Found(places, firstLine) : Totals.Found.none();
    }
}
