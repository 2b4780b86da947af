package dev.landfall.formats.read;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Notices a total below a table's rows: by its label, or by its being their sum. */
final class Totals {
    private static final Pattern LABEL = Pattern.compile(
            "(?iu)((grand |sub)?totals?|sum|total général|totale|totaal|(gesamt)?summe|gesamt(ergebnis)?|итого|всего"
                    + "|合计|总计|合計|總計) ?[:：]?");
    private static final int LONGEST_LABEL = 16;

    /** A sum with no label is a person's doing, in a table that a person can scroll through. */
    private static final int SUMMED_ROWS = 2000;

    private static final String DECIMAL_MARKS = ".,";

    /** Each column's sum under each decimal mark. It is NaN once the column has had anything but a number. */
    private final double[][] sums;

    private final int columns;
    private long rows;
    private long line;
    private int footer;

    Totals(int columns) {
        this.columns = columns;
        this.sums = new double[DECIMAL_MARKS.length()][columns];
    }

    void see(Cells row) {
        if (columns < 2) {
            return;
        }
        int first = 0;
        while (first < row.width() && isEmpty(row, first)) {
            first++;
        }
        if (first < row.width() && (isLabel(row, first) || (first > 0 && isSum(row)))) {
            line = row.line();
            footer = 1;
        } else if (footer > 0) {
            // A line such as "Printed on Monday" may follow it.
            footer = Header.span(row) == 1 ? footer + 1 : 0;
        }
        if (rows++ < SUMMED_ROWS) {
            add(row);
        }
    }

    /** Refuses a table whose last rows are a total. */
    void refuse() {
        if (footer > 0) {
            throw new BadInput(
                    line,
                    "it looks like a total, not like data. Leave it out with --footer-rows " + footer
                            + ", or load it with --footer-rows 0");
        }
    }

    private static boolean isEmpty(Cells row, int column) {
        return row.slot(column) < 0 || row.start(column) == row.end(column);
    }

    private static boolean isLabel(Cells row, int column) {
        return "TtGgSsИиВв合总總".indexOf(row.chars()[row.start(column)]) >= 0
                && row.end(column) - row.start(column) <= LONGEST_LABEL
                && LABEL.matcher(row.stripped(column)).matches();
    }

    private boolean isSum(Cells row) {
        return rows > 1
                && rows <= SUMMED_ROWS
                && row.width() <= columns
                && IntStream.range(0, sums.length)
                        .anyMatch(mark -> IntStream.range(0, row.width())
                                .filter(column -> !isEmpty(row, column))
                                .allMatch(column -> isSum(row, column, mark)));
    }

    private boolean isSum(Cells row, int column, int mark) {
        double sum = sums[mark][column];
        return Math.abs(number(row, column, DECIMAL_MARKS.charAt(mark)) - sum) < Math.abs(sum) * 1e-9;
    }

    private void add(Cells row) {
        for (int mark = 0; mark < sums.length; mark++) {
            for (int column = Math.min(columns, row.width()) - 1; column >= 0; column--) {
                if (!Double.isNaN(sums[mark][column]) && !isEmpty(row, column)) {
                    sums[mark][column] += number(row, column, DECIMAL_MARKS.charAt(mark));
                }
            }
        }
    }

    /** Near enough to compare sums by; NaN if it is no number. */
    private static double number(Cells row, int column, char decimalMark) {
        double digits = 0;
        double scale = 1;
        boolean fraction = false;
        for (int i = row.start(column); i < row.end(column); i++) {
            char next = row.chars()[i];
            if (next >= '0' && next <= '9') {
                digits = digits * 10 + (next - '0');
                scale *= fraction ? 10 : 1;
            } else if (next == decimalMark) {
                fraction = true;
            } else if (next == '-' && digits == 0) {
                scale = -scale;
            } else if (".,' \u00a0\u202f$€£¥".indexOf(next) < 0) {
                return Double.NaN;
            }
        }
        return digits / scale;
    }
}
