package dev.landfall.formats.read;

import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Token;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a grid that have values, with a look ahead. */
final class FilledRows {

    /** @param afterGap whether an empty row comes just before it */
    record Row(Cells cells, boolean afterGap) {}

    private final Grid grid;
    private final List<Row> ahead = new ArrayList<>();

    /** How many of the rows ahead have been given. They are removed together, since a footer can be long. */
    private int given;

    private boolean ended;
    private long lastLine;
    private boolean passedEmpty;
    private boolean afterGap;
    private boolean anyBlankLine;
    private boolean anyEmptyRow;

    FilledRows(Grid grid) {
        this.grid = grid;
    }

    /** The next row, valid until this class is called again; null after the last. */
    @Nullable
    Cells next() throws IOException {
        if (ahead.isEmpty()) {
            Cells row = read();
            afterGap = passedEmpty;
            return row;
        }
        Row row = ahead.get(given++);
        if (given * 2 >= ahead.size()) {
            ahead.subList(0, given).clear();
            given = 0;
        }
        afterGap = row.afterGap();
        return row.cells();
    }

    /** Whether an empty row came just before the one that {@link #next} gave. */
    boolean wasAfterGap() {
        return afterGap;
    }

    /** The row that comes after so many more, or null if there is none. */
    @Nullable
    Row peek(int index) throws IOException {
        while (ahead.size() - given <= index) {
            Cells row = read();
            if (row == null) {
                return null;
            }
            ahead.add(new Row(row.copy(), passedEmpty));
        }
        return ahead.get(given + index);
    }

    private @Nullable Cells read() throws IOException {
        Cells row = ended ? null : grid.next();
        passedEmpty = false;
        // A pair of quotes alone on its line is an empty text.
        while (row != null
                && RowPatterns.span(row) == 0
                && !(row.width() == 1 && row.slot(0) == 0 && row.token(0) == Token.QUOTED)) {
            anyBlankLine = true;
            anyEmptyRow |= row.width() > 1;
            row = grid.next();
            passedEmpty = true;
        }
        ended = row == null;
        if (row != null) {
            // A workbook leaves its empty rows out, while a row of CSV can take several lines.
            passedEmpty |= grid.separator() == null && row.line() > lastLine + 1;
            lastLine = row.line();
        }
        return row;
    }

    /** Whether any row that was passed over may have been meant as a row of NULLs. */
    boolean passedNulls(int columns) {
        return grid.separator() != null && (columns == 1 ? anyBlankLine : anyEmptyRow);
    }
}
