package dev.landfall.formats.table;

import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Token;
import java.util.List;

/** The texts that stand for NULL. The readers of CSV and of lines have made NULL of those that were not in quotes. */
record NullTexts(List<String> texts) {
    /** Whether a value is one of them, which in a column of numbers, dates or booleans it may be in quotes or padded. */
    boolean has(Cells cells, int slot) {
        return !texts.isEmpty()
                && cells.token(slot) != Token.JSON
                && texts.contains(cells.text(slot).strip());
    }

    /** In a column of text, CSV's quotes and XML's tags keep a value from standing for NULL. */
    boolean hasAmongText(Cells cells, int slot) {
        return !texts.isEmpty()
                && cells.token(slot) != Token.JSON
                && cells.token(slot) != Token.QUOTED
                && texts.contains(cells.text(slot));
    }
}
