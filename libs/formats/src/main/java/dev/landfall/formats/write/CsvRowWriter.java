package dev.landfall.formats.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.row.ByteSlice;
import dev.landfall.connector.row.Reject;
import dev.landfall.connector.row.RowCursor;
import dev.landfall.connector.schema.Column;
import dev.landfall.connector.schema.TableSchema;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes CSV as in RFC 4180, with any separator. As in PostgreSQL, a value in quotes is never NULL. */
public final class CsvRowWriter extends LineWriter {
    private final CsvStyle style;
    private final boolean plain;
    private final byte[] separator;
    private final byte[] nullText;
    private final boolean[] guardedColumns;

    /** The bytes that need neither quotes nor a check. Most values have no others, and are copied as they are. */
    private final boolean[] ordinary = new boolean[256];

    /** Null if a number or a date could need quotes in this style. */
    private final @Nullable QuickText quick;

    private long guarded;

    public CsvRowWriter(TableSchema schema, CsvStyle style, OutputStream out) {
        super(out, style.charset());
        this.style = style;
        this.plain = style.text() == CsvStyle.Text.PLAIN;
        this.separator = String.valueOf(style.separator()).getBytes(UTF_8);
        this.nullText = style.nullText().getBytes(UTF_8);
        this.guardedColumns = new boolean[schema.columns().size()];
        for (int i = 0; i < guardedColumns.length; i++) {
            guardedColumns[i] = isGuarded(schema.columns().get(i), style);
        }
        for (char ascii = 0; ascii < 0x80; ascii++) {
            ordinary[ascii] = !isQuoted(ascii) && ascii != '\\' && style.holds(String.valueOf(ascii));
        }
        boolean neverQuoted = QuickText.CHARACTERS.chars().allMatch(ascii -> ordinary[ascii])
                && !style.nullText().matches("-?\\d.*");
        this.quick = neverQuoted ? new QuickText() : null;
        appendHead(style.titles().isEmpty() ? schema.columnNames() : style.titles());
    }

    /** Only a user's own text can be a formula. */
    static boolean isGuarded(Column column, CsvStyle style) {
        return style.text() == CsvStyle.Text.GUARDED && column.type().kind().isPackedAsText();
    }

    /** How many values have been given a {@code '}, since a spreadsheet would have run them. */
    public long guardedValues() {
        return guarded;
    }

    private void appendHead(List<String> names) {
        append(style.bom() ? "\uFEFF" : "");
        for (int i = 0; style.header() && i < names.size(); i++) {
            if (!style.holds(names.get(i))) {
                throw LandfallException.usage("%s cannot hold the name of the column %s. Rename it with %s."
                        .formatted(style.charset(), names.get(i), MappingOptions.MAP_COLUMN));
            }
            appendText(names.get(i), style.text() == CsvStyle.Text.GUARDED);
            endField(i + 1 == names.size());
        }
    }

    @Override
    @Nullable
    Reject appendRow(RowCursor row) {
        long guardedBefore = guarded;
        for (int i = 0; i < guardedColumns.length; i++) {
            if (row.isNull(i)) {
                append(nullText);
            } else if (quick != null && quick.spell(row, i)) {
                append(quick);
            } else {
                String fault = appendValue(row.getUtf8(i), guardedColumns[i]);
                if (fault != null) {
                    guarded = guardedBefore;
                    return row.reject(i, fault);
                }
            }
            endField(i + 1 == guardedColumns.length);
        }
        return null;
    }

    private void endField(boolean last) {
        if (last) {
            appendAscii('\n');
        } else {
            append(separator);
        }
    }

    /** Returns why the file cannot hold the value, if it cannot. */
    private @Nullable String appendValue(ByteSlice value, boolean guards) {
        if (isOrdinary(value, guards)) {
            append(value);
            return null;
        }
        String text = decode(value);
        if (text == null) {
            return NOT_UTF8;
        } else if (plain && isAmbiguous(text)) {
            return "With no quotes, the value would read as several, or as NULL.";
        } else if (!style.holds(text)) {
            return "The text has a character that " + style.charset() + " lacks.";
        }
        appendText(text, guards);
        return null;
    }

    private boolean isOrdinary(ByteSlice value, boolean guards) {
        byte[] bytes = value.array();
        int from = value.offset();
        int to = from + value.length();
        return from < to
                && bytes[from] != ' '
                && bytes[to - 1] != ' '
                && !(guards && FormulaGuard.mayStart(bytes[from]))
                && hasOnly(ordinary, value)
                && !(value.length() == nullText.length && Arrays.equals(bytes, from, to, nullText, 0, nullText.length));
    }

    /** Where NULL is written as nothing, the user has given up telling it from the empty string. */
    private boolean isAmbiguous(String text) {
        return text.indexOf(style.separator()) >= 0
                || text.indexOf('\n') >= 0
                || text.indexOf('\r') >= 0
                || (!text.isEmpty() && text.equals(style.nullText()));
    }

    private void appendText(String text, boolean guards) {
        String shown = text;
        if (guards && FormulaGuard.isNeeded(text)) {
            guarded++;
            shown = "'" + text;
        }
        append(!plain && needsQuotes(shown) ? '"' + shown.replace("\"", "\"\"") + '"' : shown);
    }

    /** Beyond what the format demands: whatever some reader would trim, split at, or take for a mark or for the end of the data. */
    private boolean needsQuotes(String value) {
        if (value.isEmpty()
                || value.equals(style.nullText())
                || value.equals("\\.")
                || value.charAt(0) == ' '
                || value.charAt(0) == '\uFEFF'
                || value.endsWith(" ")) {
            return true;
        }
        for (int i = 0; i < value.length(); i++) {
            if (isQuoted(value.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    private boolean isQuoted(char letter) {
        return letter == style.separator() || letter == '"' || letter < ' ' || letter == ',' || letter == ';';
    }
}
