package dev.landfall.formats.read;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.RecordType;
import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Limits;
import dev.landfall.formats.record.Token;
import java.util.List;

/** Takes the parser's fields into cells, with no string for each. */
final class CsvRow extends CsvCallbackHandler<Cells> {

    private final Cells cells = new Cells();
    private final List<String> nullTexts;
    private final boolean padded;
    private int linesBefore;

    /** @param padded whether a space follows each separator */
    CsvRow(List<String> nullTexts, boolean padded) {
        this.nullTexts = nullTexts;
        this.padded = padded;
    }

    /** For a parser that starts after so many lines. */
    CsvRow after(int lines) {
        linesBefore = lines;
        return this;
    }

    @Override
    protected void beginRecord(long line) {
        cells.begin(linesBefore + line);
    }

    @Override
    protected void addField(char[] text, int from, int length, boolean quoted) {
        if (cells.width() == Limits.FIELDS) {
            throw new BadInput(cells.line(), "it has more than " + Limits.FIELDS + " fields, which is the limit");
        } else if (length > Limits.RECORD_BYTES - cells.length()) {
            throw Limits.recordTooLarge();
        }
        if (quoted) {
            cells.add(Token.QUOTED, text, from, length);
            return;
        }
        int pad = padded && length > 0 && cells.width() > 0 && text[from] == ' ' ? 1 : 0;
        boolean isNull = length == pad
                || (!nullTexts.isEmpty() && nullTexts.contains(new String(text, from + pad, length - pad)));
        cells.add(isNull ? null : Token.PLAIN, text, from + pad, length - pad);
    }

    @Override
    protected RecordType getRecordType() {
        return cells.width() == 0 ? RecordType.EMPTY : RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return cells.width();
    }

    @Override
    protected void setComment(char[] text, int from, int length) {
        throw new IllegalStateException("No line is a comment");
    }

    @Override
    protected void setEmpty() {
        cells.begin(cells.line());
    }

    @Override
    protected Cells buildRecord() {
        return cells;
    }
}
