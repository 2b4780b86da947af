package dev.landfall.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.connector.convert.DatePattern;
import dev.landfall.connector.convert.ValueParser;
import dev.landfall.connector.packed.Days;
import dev.landfall.connector.row.RowBatchBuilder;
import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.Token;
import dev.landfall.formats.spelling.Dates;
import dev.landfall.formats.spelling.Numbers;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Packs one column's cells in its type. The commonest spellings take no objects. Not thread-safe. */
final class CellWriter {

    private static final int LONG_DIGITS = 18;
    private static final String REMEDIES =
            " If the value means NULL, name it with --null-text. To keep such values, make the column text with --type-map COLUMN=text.";
    private static final Map<String, Boolean> TRUTHS = Map.of(
            "true", true, "t", true, "yes", true, "y", true, "1", true, "false", false, "f", false, "no", false, "n",
            false, "0", false);

    private final int column;
    private final DataType type;
    private final TypeKind kind;
    private final InferredSchema.Spelling spelling;
    private final @Nullable DatePattern pattern;
    private final NullTexts nullTexts;
    private final boolean strict;
    private final RowBatchBuilder out;
    private final boolean commaIsDecimal;
    private final Dates dates = new Dates();
    private final byte[] scratch = new byte[512];

    /** @param strict whether to take only what inference would take for this type, and not all that a declared type takes */
    CellWriter(
            int column,
            DataType type,
            InferredSchema.Spelling spelling,
            @Nullable DatePattern pattern,
            NullTexts nullTexts,
            boolean strict,
            RowBatchBuilder out) {
        this.nullTexts = nullTexts;
        this.strict = strict;
        this.column = column;
        this.type = type;
        this.kind = type.kind();
        this.spelling = spelling;
        this.pattern = pattern;
        this.out = out;
        this.commaIsDecimal = Objects.equals(spelling.decimalMark(), ',');
    }

    void write(Cells cells) {
        int slot = cells.slot(column);
        if (slot < 0
                || (kind.family() == TypeKind.Family.STRING
                        ? nullTexts.hasAmongText(cells, slot)
                        : nullTexts.has(cells, slot))) {
            out.putNull();
        } else if (kind == TypeKind.TEXT || kind == TypeKind.VARCHAR || kind == TypeKind.CHAR) {
            if (!putAscii(cells.chars(), cells.start(slot), cells.end(slot))) {
                ValueParser.put(out, type, cells.text(slot));
            }
        } else if (kind == TypeKind.JSON || kind == TypeKind.JSONB) {
            Token token = cells.token(slot);
            boolean spelt = (token == Token.PLAIN || token == Token.QUOTED)
                    && cells.stripped(column).matches("(?s)[\\[{].*");
            ValueParser.put(out, type, spelt ? cells.text(slot) : cells.json(slot));
        } else {
            int from = cells.trimmedStart(slot);
            int to = cells.trimmedEnd(slot, from);
            if (from == to) {
                out.putNull();
            } else if (kind.isNested()) {
                ValueParser.putJson(out, type, cells.text(slot));
            } else if (!strict) {
                put(cells.chars(), from, to, cells.token(slot));
            } else if (!putInferred(cells.chars(), from, to, cells.token(slot))) {
                putOdd(cells.text(slot), "The value is not " + noun() + ", as the column's earlier values are.");
            }
        }
    }

    private void put(char[] text, int from, int to, Token token) {
        if (!putQuickly(text, from, to, token)) {
            putSpelt(new String(text, from, to - from), token);
        }
    }

    private boolean putInferred(char[] text, int from, int to, Token token) {
        if (kind.family() == TypeKind.Family.DATE) {
            return putMoment(text, from, to);
        }
        boolean fits =
                kind == TypeKind.BOOLEAN ? ColumnProfile.isTruth(text, from, to) : isNumber(text, from, to, token);
        if (fits) {
            put(text, from, to, token == Token.STRING ? Token.NUMBER : token);
        }
        return fits;
    }

    /** A string in a format that has numbers of its own must spell one that no decimal mark could change. */
    private boolean isNumber(char[] text, int from, int to, Token token) {
        int readings = token == Token.STRING
                ? Math.max(0, Numbers.plainReadings(text, from, to))
                : Numbers.readings(text, from, to);
        if (kind == TypeKind.INT64) {
            return (readings & Numbers.WHOLE) != 0;
        }
        return switch (token) {
            case NUMBER -> true;
            case STRING -> readings != 0 && (readings & Numbers.OPEN_POINT) == 0;
            case PLAIN, QUOTED -> (readings & Numbers.under(spelling.decimalMark())) != 0;
            case BOOLEAN, JSON -> false;
        };
    }

    private String noun() {
        return switch (kind) {
            case BOOLEAN -> "true or false";
            case INT64 -> "a plain whole number";
            case DATE -> "a date";
            case TIME -> "a time of day";
            case LOCAL_DATETIME, INSTANT -> "a date and time";
            default -> "a plain number";
        };
    }

    private void putOdd(String text, String fault) {
        out.putUnreadable(text.getBytes(UTF_8), strict ? fault + REMEDIES : fault);
    }

    private boolean putQuickly(char[] text, int from, int to, Token token) {
        return switch (kind) {
            case INT32, INT64 -> putInteger(text, from, to);
            case DECIMAL -> (token == Token.NUMBER || !commaIsDecimal) && putDecimal(text, from, to);
            case DATE, TIME, LOCAL_DATETIME, INSTANT -> pattern == null && putMoment(text, from, to);
            default -> false;
        };
    }

    private boolean putAscii(char[] text, int from, int to) {
        int length = to - from;
        int size = kind == TypeKind.CHAR ? type.size() : length;
        if (size > scratch.length || (type.bounded() && length > type.size())) {
            return false;
        }
        int bits = 0;
        for (int i = 0; i < length; i++) {
            bits |= text[from + i];
            scratch[i] = (byte) text[from + i];
        }
        if (bits >= 0x80) {
            return false;
        }
        Arrays.fill(scratch, length, size, (byte) ' ');
        out.putBytes(scratch, 0, size);
        return true;
    }

    private boolean putInteger(char[] text, int from, int to) {
        int first = text[from] == '-' ? from + 1 : from;
        if (first == to || to - first > LONG_DIGITS) {
            return false;
        }
        long value = 0;
        for (int i = first; i < to; i++) {
            int digit = text[i] - '0';
            if (digit < 0 || digit > 9) {
                return false;
            }
            value = value * 10 + digit;
        }
        value = first > from ? -value : value;
        if (kind == TypeKind.INT64) {
            out.putLong(value);
        } else if (value == (int) value) {
            out.putInt((int) value);
        }
        return kind == TypeKind.INT64 || value == (int) value;
    }

    private boolean putDecimal(char[] text, int from, int to) {
        int first = text[from] == '-' ? from + 1 : from;
        int point = Numbers.digits(text, first, to);
        int scale = Math.max(0, to - point - 1);
        if (point == first
                || to - from > scratch.length
                || (point < to && (text[point] != '.' || Numbers.digits(text, point + 1, to) < to))
                || (scale == 3 && spelling.decimalMark() == null)
                || (type.bounded() && (scale > type.scale() || point - first > type.size() - type.scale()))) {
            return false;
        }
        for (int i = from; i < to; i++) {
            scratch[i - from] = (byte) text[i];
        }
        out.putDecimal(scratch, 0, to - from, type.scale());
        return true;
    }

    private boolean putMoment(char[] text, int from, int to) {
        Dates.Kind read = dates.read(text, from, to);
        if (read == Dates.Kind.NONE || (read == Dates.Kind.TIME) != (kind == TypeKind.TIME)) {
            return false;
        }
        int day = read == Dates.Kind.TIME ? 0 : day();
        boolean zoned = read == Dates.Kind.INSTANT;
        String fault = day == Days.NONE
                ? "The date has its day and month in an order that is not known, or not that of the others. Give --date-order."
                : zoned && kind != TypeKind.INSTANT
                        ? "The time has a zone, which the column would lose."
                                + (strict ? "" : " Make it a timestamptz.")
                        : !zoned && kind == TypeKind.INSTANT
                                ? "The time has no zone, so it is no instant."
                                        + (strict ? "" : " Make the column a timestamp.")
                                : null;
        if (fault == null && read == Dates.Kind.DATE && kind == TypeKind.DATE) {
            out.putInt(day);
        } else if (fault == null) {
            ValueParser.putMoment(out, type, day, dates.micros(), () -> new String(text, from, to - from));
        } else {
            putOdd(new String(text, from, to - from), fault);
        }
        return true;
    }

    private int day() {
        if (spelling.dateOrder() != null) {
            return spelling.dateOrder() == ReadSettings.DateOrder.DMY ? dates.dayFirst() : dates.monthFirst();
        }
        return dates.dayFirst() == Days.NONE || dates.dayFirst() == dates.monthFirst()
                ? dates.monthFirst()
                : dates.monthFirst() == Days.NONE ? dates.dayFirst() : Days.NONE;
    }

    private void putSpelt(String text, Token token) {
        Boolean truth = kind == TypeKind.BOOLEAN ? TRUTHS.get(text.toLowerCase(Locale.ROOT)) : null;
        if (truth != null) {
            out.putBoolean(truth);
        } else if (pattern != null) {
            // A workbook's own dates come in ISO 8601, whatever the format of those that were typed as text.
            boolean iso = token == Token.STRING && !pattern.reads(text) && text.matches("\\d{4}-.*");
            if (!iso || !putMoment(text.toCharArray(), 0, text.length())) {
                pattern.put(out, type, text);
            }
        } else if (kind.family() == TypeKind.Family.LONG || kind.family() == TypeKind.Family.DOUBLE) {
            putNumber(text, token == Token.NUMBER ? Character.valueOf('.') : spelling.decimalMark());
        } else {
            ValueParser.put(out, type, text);
        }
    }

    private void putNumber(String text, @Nullable Character told) {
        int readings = Numbers.readings(text.toCharArray(), 0, text.length());
        char mark = told != null ? told : (readings & (Numbers.POINT | Numbers.COMMA)) == Numbers.COMMA ? ',' : '.';
        boolean fits = (readings & (mark == '.' ? Numbers.POINT : Numbers.COMMA)) != 0;
        if ((told == null && (readings & (Numbers.OPEN_POINT | Numbers.OPEN_COMMA)) != 0)
                || (!fits && mark == ',' && text.contains("."))) {
            putOdd(text, "The number's decimal mark is not known, or not that of the others. Give --decimal-mark.");
            return;
        }
        String plain = fits ? Numbers.plain(text, mark) : text;
        if (kind.family() == TypeKind.Family.LONG
                && plain.length() < 40
                && plain.matches("-?\\d+(\\.\\d+)?([eE][+-]?\\d\\d?)?")) {
            // Spreadsheets write 12 as 12.0 or 1.2E1.
            BigDecimal exact = new BigDecimal(plain).stripTrailingZeros();
            plain = exact.scale() <= 0 ? exact.toPlainString() : text;
        }
        ValueParser.put(out, type, plain);
    }
}
