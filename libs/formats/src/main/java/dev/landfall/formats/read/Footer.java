package dev.landfall.formats.read;

import dev.landfall.formats.record.Cells;
import java.io.IOException;
import java.util.List;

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
    private final boolean startsWithValues;
    private final RowLooks looks = new RowLooks();
    private boolean anyMarked;
    private boolean anySingleCell;
    private int length;

    /** @param sample the table's first rows of data */
    Footer(FilledRows rows, int columns, boolean separated, List<Cells> sample) {
        this.rows = rows;
        this.columns = columns;
        this.separated = separated;
        List<Cells> full = sample.stream().filter(row -> RowLooks.span(row) > 1).toList();
        this.anyMarked = !sample.isEmpty() && RowLooks.isMarked(sample.get(0)) && !isNarrow(sample.get(0));
        this.startsWithValues = !full.isEmpty()
                && full.stream().filter(row -> looks.isTyped(row, 0)).count() * 2 > full.size();
    }

    /** Whether a footer could start with this row. Most rows need no further look. */
    boolean mayStartWith(Cells row) {
        return (columns > 1 && (isShort(row) || RowLooks.span(row) == 1)) || (!anyMarked && RowLooks.isMarked(row));
    }

    /** @param row a copy of the row that was read last, since this looks at the rows after it */
    Kind of(Cells row) throws IOException {
        boolean marked = RowLooks.isMarked(row) && !anyMarked;
        boolean afterGap = rows.wasAfterGap();
        boolean narrow = isNarrow(row);
        boolean ends = true;
        length = 1;
        for (FilledRows.Row below = rows.peek(0); ends && below != null; below = rows.peek(length++)) {
            narrow &= isNarrow(below.cells());
            ends = length < LONGEST && (isNarrow(below.cells()) || RowLooks.isMarked(below.cells()));
        }
        Kind kind = Kind.NONE;
        if (ends && marked && !isValue(row, narrow)) {
            kind = narrow ? Kind.CERTAIN : Kind.LIKELY;
        } else if (ends && isShort(row)) {
            kind = Kind.SHORT;
        } else if (ends && RowLooks.span(row) == 1 && isRemark(row, afterGap)) {
            kind = Kind.LIKELY;
        }
        // Once data has looked like this, it may do so again.
        anyMarked |= kind == Kind.NONE && marked && !isNarrow(row);
        anySingleCell |= kind == Kind.NONE && RowLooks.span(row) == 1 && !isShort(row);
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
        return columns > 1
                && !looks.isTyped(text)
                && !text.matches("[\\w.-]+")
                && (startsWithValues || (!anySingleCell && (afterGap || RowLooks.hasColon(text))));
    }

    private boolean isShort(Cells row) {
        return separated && row.width() < columns;
    }

    private boolean isNarrow(Cells row) {
        return isShort(row) || RowLooks.span(row) * 2 <= columns;
    }
}
