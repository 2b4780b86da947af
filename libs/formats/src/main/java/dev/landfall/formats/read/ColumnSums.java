package dev.landfall.formats.read;

import dev.landfall.formats.record.Cells;
import java.util.Arrays;

/** A table's running sums, and how its columns are usually filled. Every row passes through, so this allocates nothing. */
final class ColumnSums {

    /**
     * How a row's numbers compare with the sums of some rows. Zeros that agree count neither way.
     *
     * @param rows how many rows were summed
     * @param digits how many significant digits the equal numbers have, each of which makes chance less likely
     */
    record Match(long rows, int equal, int unequal, int digits) {
        /** Whether the sums are too particular for chance, even beside a count or an average. */
        boolean isTelling() {
            return rows > 1 && digits >= (rows > 2 ? 4 : 5) && unequal <= equal + 1;
        }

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
    private final boolean[] blank;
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
        this.blank = new boolean[columns];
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
            blank[column] = RowPatterns.isBlank(row, column) || isNullWord(row, column);
            filled += blank[column] ? 0 : 1;
            if (!blank[column] && Amounts.read(row.chars(), row.start(column), row.end(column), values, index)) {
                numbers++;
            } else {
                values[index] = Double.NaN;
                values[index + 1] = Double.NaN;
                mayBeLabelled |=
                        !blank[column] && TotalLabel.isPossible(row.chars(), row.start(column), row.end(column));
            }
        }
    }

    /** SQL clients write NULL or \N for the keys that a ROLLUP has summed over. */
    private static boolean isNullWord(Cells row, int column) {
        char[] text = row.chars();
        int at = row.start(column);
        int length = row.end(column) - at;
        return length == 2
                ? text[at] == '\\' && text[at + 1] == 'N'
                : length == 4 && text[at] == 'N' && text[at + 1] == 'U' && text[at + 2] == 'L' && text[at + 3] == 'L';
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
                if (blank[column]) {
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

    /** The numbers of the row that was added last. */
    double[] lastRow() {
        return previous.clone();
    }

    /** Takes the row that was added last out of the sums since a prefix, and adds it to others. */
    void moveLastRow(Prefix from, double[] to) {
        from.leaveOut(previous);
        add(previous, to);
    }

    /** Whether the row that was added last has changed no sum. */
    boolean lastRowIsZero() {
        for (double value : previous) {
            if (Math.abs(value) > 0) {
                return false;
            }
        }
        return true;
    }

    /** Whether each number of the row that was added last is more than all the rows before it have together. */
    boolean lastRowExceedsTheOthers() {
        for (int i = 0; i < sums.length; i += Amounts.READINGS) {
            if (previous[i] * 2 <= sums[i] && previous[i + 1] * 2 <= sums[i + 1]) {
                return false;
            }
        }
        return rows > 2 && !anyNegative && !lastRowIsZero();
    }

    /** Compares the current row with the rows since a prefix. A number that repeats the row before is its group's key. */
    Match match(Prefix since, boolean labelled) {
        return match(values, previous, since, labelled);
    }

    /** Compares the numbers of an earlier row with the rows since a prefix. */
    Match match(double[] row, Prefix since, boolean labelled) {
        return match(row, previous, since, labelled);
    }

    private Match match(double[] row, double[] keys, Prefix since, boolean labelled) {
        long count = rows - since.rows;
        Match best = new Match(count, 0, Integer.MAX_VALUE, 0);
        for (int reading = 0; reading < Amounts.READINGS; reading++) {
            int equal = 0;
            int unequal = 0;
            int digits = 0;
            for (int i = reading; i < row.length; i += Amounts.READINGS) {
                if (isNear(row[i], sums[i] - since.sums[i], sums[i], count, labelled)) {
                    equal += row[i] == 0 ? 0 : 1;
                    digits += significantDigits(row[i]);
                } else if (!Double.isNaN(row[i]) && (row[i] != keys[i] || i / Amounts.READINGS >= lastNumber(row))) {
                    unequal++;
                }
            }
            if (equal > best.equal() || (equal == best.equal() && unequal < best.unequal())) {
                best = new Match(count, equal, unequal, digits);
            }
        }
        return best;
    }

    /** Down to the cents. A sum of 1 or 2 comes too easily to count. */
    private static int significantDigits(double value) {
        if (value == 1 || value == 2) {
            return 0;
        }
        int digits = 0;
        for (long rest = Math.round(Math.abs(value) * 100); rest > 0; rest /= 10) {
            digits += digits > 0 || rest % 10 != 0 ? 1 : 0;
        }
        return digits;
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
            if (Math.abs(values[i]) > 0
                    && isNear(values[i], sums[i] - since.sums[i], sums[i], rows - since.rows, false)) {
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

    boolean isBlank(int column) {
        return blank[column];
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

    /** How many of the data rows leave a column empty. */
    long blanks(int column) {
        return blanks[column];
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
