package dev.landfall.formats.read;

import dev.landfall.formats.record.Cells;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Tells the remarks below a table from its last rows. */
final class Footer {

    enum Kind {
        /** The row is no footer. */
        NONE,
        /** The row lacks fields, as all after it do. It is a footer, or the file is cut short. */
        SHORT,
        /** The row has the table's fields, but reads as a remark. */
        LIKELY,
        /** A comment or a ruled line starts the footer, and no row of it could be data. */
        CERTAIN
    }

    private static final int LONGEST = 50;

    private final FilledRows rows;
    private final int columns;
    private final boolean separated;
    private final List<Integer> typedColumns;
    private final boolean startsWithValues;
    private final RowPatterns looks = new RowPatterns();
    private boolean anyMarked;
    private boolean anySingleCell;
    private int length;

    /** @param sample the table's first rows of data */
    Footer(FilledRows rows, int columns, boolean separated, List<Cells> sample) {
        this.rows = rows;
        this.columns = columns;
        this.separated = separated;
        this.anyMarked = !sample.isEmpty() && RowPatterns.isMarked(sample.get(0)) && !isNarrow(sample.get(0));
        List<Cells> full =
                sample.stream().filter(row -> RowPatterns.span(row) > 1).toList();
        this.typedColumns = IntStream.range(0, columns)
                .filter(column -> full.stream()
                                        .filter(row -> startsWithDigit(row, column) && looks.isTyped(row, column))
                                        .count()
                                * 2
                        > full.size())
                .boxed()
                .toList();
        this.startsWithValues = typedColumns.contains(0);
    }

    /** Whether a footer could start with this row. Most rows need no further look. */
    boolean mayStartWith(Cells row) {
        return (columns > 1 && (isShort(row) || RowPatterns.span(row) == 1))
                || (!anyMarked && RowPatterns.isMarked(row))
                || ((rows.wasAfterGap() || (startsWithValues && !startsWithDigit(row, 0))) && hasWordsForValues(row));
    }

    /** @param row a copy of the row that was read last, since this looks at the rows after it */
    Kind of(Cells row) throws IOException {
        boolean marked = RowPatterns.isMarked(row) && !anyMarked;
        boolean afterGap = rows.wasAfterGap();
        // An empty row and then words where the table has numbers start another block, such as a summary with its own
        // header.
        boolean block = afterGap && RowPatterns.span(row) > 1 && hasWordsForValues(row);
        boolean narrow = isNarrow(row);
        boolean ends = true;
        length = 1;
        for (FilledRows.Row below = rows.peek(0); ends && below != null; below = rows.peek(length++)) {
            Cells cells = below.cells();
            narrow &= isNarrow(cells);
            ends = length < LONGEST
                    && (block || isNarrow(cells) || RowPatterns.isMarked(cells) || hasWordsForValues(cells));
        }
        Kind kind = Kind.NONE;
        if (ends && marked && !isValue(row, narrow)) {
            kind = narrow ? Kind.CERTAIN : Kind.LIKELY;
        } else if (ends && isShort(row)) {
            kind = Kind.SHORT;
        } else if (ends && (block || isRemark(row, afterGap))) {
            kind = Kind.LIKELY;
        }
        // Once data has looked like this, it may do so again.
        anyMarked |= kind == Kind.NONE && marked && !isNarrow(row);
        anySingleCell |= kind == Kind.NONE && RowPatterns.span(row) == 1 && !isShort(row);
        return kind;
    }

    /** How many rows the footer has that {@link #of} has found. */
    int length() {
        return length;
    }

    /** Such as the order #1001, or a shop called "#1 Tools" with its amount. */
    private boolean isValue(Cells row, boolean narrow) {
        String first = row.stripped(0);
        return first.matches("#\\w+") || (!narrow && !first.startsWith("# ") && looks.typed(row) > 0);
    }

    private boolean isRemark(Cells row, boolean afterGap) {
        String text = row.stripped(0);
        int span = RowPatterns.span(row);
        if (span >= columns || looks.isTyped(text) || text.matches("[\\w.-]*")) {
            return false;
        }
        return startsWithValues
                ? hasWordsForValues(row)
                : span == 1 && !anySingleCell && (afterGap || RowPatterns.hasColon(text));
    }

    /** Whether a row has words, and no value, in the columns of numbers and dates. */
    private boolean hasWordsForValues(Cells row) {
        boolean anyWord = false;
        for (int column : typedColumns) {
            String text = row.stripped(column);
            if (looks.isTyped(text)) {
                return false;
            }
            anyWord |= text.codePoints().anyMatch(Character::isLetter) && !RowPatterns.isPlaceholder(text);
        }
        return anyWord;
    }

    private static boolean startsWithDigit(Cells row, int column) {
        if (RowPatterns.isBlank(row, column)) {
            return false;
        }
        char first = row.chars()[row.trimmedStart(column)];
        return first == '-' || (first >= '0' && first <= '9');
    }

    private boolean isShort(Cells row) {
        return separated && row.width() < columns;
    }

    private boolean isNarrow(Cells row) {
        return isShort(row) || RowPatterns.span(row) * 2 <= columns;
    }
}
