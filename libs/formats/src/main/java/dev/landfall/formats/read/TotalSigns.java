package dev.landfall.formats.read;

import dev.landfall.formats.record.Cells;
import java.util.BitSet;
import java.util.regex.Pattern;

/**
 * What the shape of a row says of its being a total, apart from its numbers.
 *
 * @param labelAmongNumbers whether a text stands in a column of numbers or dates
 * @param gaps the columns that the row leaves empty, though most rows fill them
 * @param ownTexts how many texts it has that are neither its label nor repeated from the row before
 */
record TotalSigns(TotalLabel label, boolean labelAmongNumbers, BitSet gaps, int ownTexts) {

    /** After a label, this is a sum of hours and no time of day. */
    private static final Pattern DURATION = Pattern.compile("\\d+(:\\d\\d){1,2}");

    /** @param belowTotal whether the row before is a total, whose label this one may then repeat */
    static TotalSigns of(Cells row, int columns, ColumnSums sums, boolean belowTotal) {
        TotalLabel label = TotalLabel.NONE;
        BitSet gaps = new BitSet();
        boolean amongNumbers = false;
        int ownTexts = 0;
        int ownNumbers = 0;
        int numbersBeforeLabel = 0;
        for (int column = 0; column < columns; column++) {
            String text = row.stripped(column);
            if (text.isEmpty() || RowPatterns.isPlaceholder(text)) {
                gaps.set(column, sums.dataRows() == 0 || sums.isFilled(column, 0.5));
            } else if (sums.isNumber(column)) {
                ownNumbers += sums.repeatsPreviousRow(row, column) ? 0 : 1;
            } else if (label != TotalLabel.NONE && DURATION.matcher(text).matches()) {
                ownNumbers++;
            } else if (!sums.repeatsPreviousRow(row, column)
                    || (belowTotal && TotalLabel.of(text).compareTo(TotalLabel.EXACT) >= 0)) {
                boolean passedOver =
                        sums.mayBeLabelled() && !TotalLabel.isPossible(row.chars(), row.start(column), row.end(column));
                TotalLabel own = passedOver ? TotalLabel.NONE : TotalLabel.of(text);
                amongNumbers |= !Character.isDigit(text.charAt(0))
                        && sums.holdsNumbersOrDates(column)
                        && own.compareTo(label) >= 0;
                ownTexts += own == TotalLabel.NONE ? 1 : 0;
                if (own.compareTo(label) > 0) {
                    label = own;
                    numbersBeforeLabel = ownNumbers;
                }
            }
        }
        // A number that comes first, or before a label that other numbers follow, is the row's own identifier.
        boolean identified = label == TotalLabel.NONE
                ? sums.isNumber(0) && !sums.repeatsPreviousRow(row, 0)
                : numbersBeforeLabel > 0 && ownNumbers > numbersBeforeLabel;
        return new TotalSigns(label, amongNumbers, gaps, ownTexts + (identified ? 1 : 0));
    }

    boolean isLabelled() {
        return label != TotalLabel.NONE;
    }

    /** Whether the label is the whole text, or is beyond doubt. */
    boolean isExact() {
        return label.compareTo(TotalLabel.EXACT) >= 0;
    }

    boolean hasGaps() {
        return !gaps.isEmpty();
    }

    /** Whether the row has nothing of its own that data would have, such as a name, a date or an identifier. */
    boolean isBare() {
        return ownTexts == 0;
    }
}
