package dev.landfall.formats.record;

import java.util.List;
import java.util.StringJoiner;

/** Where the fields of records that name them alike go among a table's columns. */
public final class Arrangement {

    private final List<String> fields;
    private final int[] slotOfColumn;
    private final List<Integer> overflow;

    Arrangement(List<String> fields, int[] slotOfColumn, List<Integer> overflow) {
        this.fields = fields;
        this.slotOfColumn = slotOfColumn;
        this.overflow = overflow;
    }

    public boolean isFor(List<String> otherFields) {
        return fields.equals(otherFields);
    }

    /** The index of the field that fills a column, or -1. */
    public int slot(int column) {
        return slotOfColumn[column];
    }

    public boolean fills(int column) {
        return slotOfColumn[column] >= 0;
    }

    /** Takes a record that has one cell for each field. */
    public Cells apply(Cells cells) {
        if (!overflow.isEmpty()) {
            StringJoiner extra = new StringJoiner(",", "{", "}");
            for (int slot : overflow) {
                extra.add(Cells.quoted(fields.get(slot)) + ":" + (cells.slot(slot) < 0 ? "null" : cells.json(slot)));
            }
            cells.add(Token.JSON, extra.toString());
        }
        cells.arrange(slotOfColumn);
        return cells;
    }
}
