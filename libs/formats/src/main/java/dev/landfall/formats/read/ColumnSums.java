package dev.landfall.formats.read;

import dev.landfall.formats.record.Cells;
import java.util.Arrays;

/** A table's running sums, and how its columns are usually filled. Every row passes through, so this allocates nothing. */
final class ColumnSums {

    /**
     * How a row's numbers compare with the sums of some rows. Zeros that agree count neither way.
     *
     * @param rows how many rows were summed
     */
    record Match(long rows, int equal, int unequal) {
        boolean isWhole() {
            return equal > 0 && unequal == 0;
        }
    }

    /** The sums up to a row, from which those of the rows after it follow. */
    static final class Prefix {
        private final double[] sums;
        private long rows;

        private Prefix(double[] sums, long rows) {
            this.sums = sums;
            this.rows = rows;
        }

        /** Takes a later row, which has turned out to be no data, out of the sums that start here. */
        void leaveOut(double[] row) {
            add(row, sums);
            rows++;
        }
    }

    private final int columns;
    private final double[] sums;
    private final long[] blanks;
    private final long[] startingWithDigit;
    private final Cells previousRow = new Cells();
    private double[] values;
    private double[] previous;
    private long rows;
    private long dataRows;
    private int numbers;
    private int filled;
    private boolean mayBeLabelled;
    private boolean anyNegative;

    ColumnSums(int columns) {
        this.columns = columns;
        this.sums = new double[columns * Amounts.READINGS];
        this.values = new double[sums.length];
        this.previous = new double[sums.length];
        this.blanks = new long[columns];
        this.startingWithDigit = new long[columns];
        Arrays.fill(previous, Double.NaN);
    }

    /** Makes a row the current one. It is not yet part of the sums. */
    void read(Cells row) {
        numbers = 0;
        filled = 0;
        mayBeLabelled = false;
        for (int column = 0; column < columns; column++) {
            int index = column * Amounts.READINGS;
            boolean blank = RowLooks.isBlank(row, column);
            filled += blank ? 0 : 1;
            if (!blank && Amounts.read(row.chars(), row.start(column), row.end(column), values, index)) {
                numbers++;
            } else {
                values[index] = Double.NaN;
                values[index + 1] = Double.NaN;
                mayBeLabelled |= !blank && TotalLabel.isPossible(row.chars(), row.start(column), row.end(column));
            }
        }
    }

    /**
     * Adds the current row.
     *
     * @param data false if it may be a total, so that it says nothing of how the columns are usually filled
     */
    void add(Cells row, boolean data) {
        anyNegative |= add(values, sums);
        rows++;
        if (data) {
            dataRows++;
            for (int column = 0; column < columns; column++) {
                if (filled < columns && RowLooks.isBlank(row, column)) {
                    blanks[column]++;
                } else if (isNumber(column) || Character.isDigit(row.chars()[row.start(column)])) {
                    startingWithDigit[column]++;
                }
            }
        }
        double[] spare = previous;
        previous = values;
        values = spare;
        previousRow.copyFrom(row);
    }

    /** Tells whether any of the numbers is negative. */
    private static boolean add(double[] row, double[] sums) {
        boolean negative = false;
        for (int i = 0; i < sums.length; i++) {
            sums[i] += Double.isNaN(row[i]) ? 0 : row[i];
            negative |= row[i] < 0;
        }
        return negative;
    }

    Prefix prefix() {
        return new Prefix(sums.clone(), rows);
    }

    /** The current row's numbers. */
    double[] values() {
        return values.clone();
    }

    /** Compares the current row with the rows since a prefix. A number that repeats the row before is its group's key. */
    Match match(Prefix since, boolean labelled) {
        return match(values, previous, since, labelled);
    }

    /** Compares the numbers of an earlier row with the rows since a prefix. */
    Match match(double[] row, Prefix since) {
        return match(row, previous, since, true);
    }

    private Match match(double[] row, double[] keys, Prefix since, boolean labelled) {
        long count = rows - since.rows;
        Match best = new Match(count, 0, Integer.MAX_VALUE);
        for (int reading = 0; reading < Amounts.READINGS; reading++) {
            int equal = 0;
            int unequal = 0;
            for (int i = reading; i < row.length; i += Amounts.READINGS) {
                if (isNear(row[i], sums[i] - since.sums[i], sums[i], count, labelled)) {
                    equal += row[i] == 0 ? 0 : 1;
                } else if (!Double.isNaN(row[i]) && (row[i] != keys[i] || i / Amounts.READINGS >= lastNumber(row))) {
                    unequal++;
                }
            }
            if (equal > best.equal() || (equal == best.equal() && unequal < best.unequal())) {
                best = new Match(count, equal, unequal);
            }
        }
        return best;
    }

    private static int lastNumber(double[] row) {
        int last = row.length - 1;
        while (Double.isNaN(row[last])) {
            last--;
        }
        return last / Amounts.READINGS;
    }

    /** Whether any number of the current row is the sum of the rows since a prefix. */
    boolean hasSum(Prefix since) {
        for (int i = 0; i < sums.length; i++) {
            if (values[i] != 0 && isNear(values[i], sums[i] - since.sums[i], sums[i], rows - since.rows, false)) {
                return true;
            }
        }
        return false;
    }

    /** Reports round each row by itself, to cents or to whole units, so a total may be off by that much for each row. */
    private static boolean isNear(double value, double sum, double runningSum, long rows, boolean labelled) {
        double rounding = rows < 2
                ? 0
                : Math.min((labelled ? 0.5 : 0.005) * (rows + 1), Math.abs(value) * (labelled ? 5e-3 : 1e-3));
        return Math.abs(value - sum) <= rounding + Math.abs(runningSum) * 1e-12;
    }

    /** Compares the row that was added last with all the rows before it. */
    Match matchOfLastRow() {
        double[] none = new double[sums.length];
        Arrays.fill(none, Double.NaN);
        Prefix start = new Prefix(new double[sums.length], 0);
        start.leaveOut(previous);
        return match(previous, none, start, false);
    }

    boolean isNumber(int column) {
        return !Double.isNaN(values[column * Amounts.READINGS]);
    }

    boolean repeatsPreviousRow(Cells row, int column) {
        return row.stripped(column).equals(previousRow.stripped(column));
    }

    /** Whether more than this share of the data rows have a value in a column. */
    boolean isFilled(int column, double share) {
        return dataRows - blanks[column] > dataRows * share;
    }

    /** Whether a column has held numbers or dates, and hardly anything else. */
    boolean holdsNumbersOrDates(int column) {
        return startingWithDigit[column] > (dataRows - blanks[column]) * 0.9;
    }

    long dataRows() {
        return dataRows;
    }

    /** Of the current row. */
    int numbers() {
        return numbers;
    }

    /** Of the current row. */
    int filled() {
        return filled;
    }

    boolean mayBeLabelled() {
        return mayBeLabelled;
    }

    boolean anyNegative() {
        return anyNegative;
    }
}
