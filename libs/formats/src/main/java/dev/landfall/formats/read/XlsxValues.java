package dev.landfall.formats.read;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.formats.record.BadInput;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.Token;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;

/** A workbook's cells as text. Only its format tells a date from a number. */
final class XlsxValues {

    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final int LAST_DAY = 2_958_465;
    private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general");
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    private enum Shown {
        NUMBER,
        DATE,
        DATE_AND_TIME,
        TIME,
        PADDED
    }

    private final boolean from1904;
    private final Map<Integer, Shown> formats = new HashMap<>();

    private @Nullable Cell firstFormula;
    private boolean anyResult;

    XlsxValues(boolean from1904) {
        this.from1904 = from1904;
    }

    void add(@Nullable Cell cell, Cells cells) {
        Object value = cell == null ? null : cell.getValue();
        if (cell != null && cell.getType() == CellType.FORMULA) {
            firstFormula = firstFormula == null ? cell : firstFormula;
            anyResult |= value instanceof BigDecimal number ? number.signum() != 0 : value != null;
        }
        if (cell == null || value == null || value.equals("")) {
            if (cell != null && cell.getType() == CellType.FORMULA && cell.getRawValue() == null) {
                throw notCalculated(cell);
            }
            cells.addNull();
        } else if (value instanceof BigDecimal number) {
            addNumber(number, cell, cells);
        } else if (value instanceof Boolean truth) {
            cells.add(Token.BOOLEAN, truth.toString());
        } else {
            cells.add(
                    Token.QUOTED,
                    ESCAPE.matcher(value.toString())
                            .replaceAll(escape -> Matcher.quoteReplacement(
                                    Character.toString(Integer.parseInt(escape.group(1), 16)))));
        }
    }

    /** A program that writes formulas, and leaves them to a spreadsheet to calculate, stores nothing or 0 for each. */
    void requireResults() {
        if (firstFormula != null && !anyResult) {
            throw notCalculated(firstFormula);
        }
    }

    private static BadInput notCalculated(Cell cell) {
        return new BadInput("the formula in " + cell.getAddress()
                + " has no stored result. Open the workbook in a spreadsheet, and save it");
    }

    private void addNumber(BigDecimal stored, Cell cell, Cells cells) {
        String format = requireNonNullElse(cell.getDataFormatString(), "");
        Shown shown = formats.computeIfAbsent(requireNonNullElse(cell.getDataFormatId(), 0), id -> shown(id, format));
        double value = stored.doubleValue();
        if (shown == Shown.NUMBER || value < 0 || (shown != Shown.PADDED && value > LAST_DAY)) {
            // A workbook stores 1.1 as 1.1000000000000001: the same double, which is all that a cell holds.
            cells.add(
                    Token.NUMBER,
                    stored.scale() == 0 || Double.isInfinite(value)
                            ? stored.toString()
                            : new BigDecimal(NumberOutput.toString(value, true))
                                    .stripTrailingZeros()
                                    .toPlainString());
        } else if (shown == Shown.PADDED) {
            String digits = stored.toString();
            cells.add(Token.QUOTED, "0".repeat(Math.max(0, format.length() - digits.length())) + digits);
        } else {
            cells.add(Token.STRING, moment(Math.round(value * MILLIS_PER_DAY), shown));
        }
    }

    private String moment(long millis, Shown shown) {
        long days = millis / MILLIS_PER_DAY;
        String time =
                LocalTime.ofNanoOfDay(millis % MILLIS_PER_DAY * 1_000_000).format(DateTimeFormatter.ISO_LOCAL_TIME);
        if (shown == Shown.TIME && days < 366) {
            // From 24 hours on it is a duration.
            return days == 0 ? time : (millis / 3_600_000) + time.substring(2);
        }
        // The 1900 system counts a 29 February that was not.
        LocalDate date = from1904
                ? LocalDate.of(1904, 1, 1).plusDays(days)
                : LocalDate.of(1899, 12, days < 60 ? 31 : 30).plusDays(days);
        return shown == Shown.DATE && millis % MILLIS_PER_DAY == 0 ? date.toString() : date + " " + time;
    }

    /** The built-in formats are known by their numbers alone; those from 27 on are East Asian. */
    private static Shown shown(int id, String format) {
        if ((id >= 14 && id <= 17) || (id >= 27 && id <= 31) || id == 36 || (id >= 50 && id <= 58)) {
            return Shown.DATE;
        }
        if ((id >= 18 && id <= 21) || (id >= 32 && id <= 35) || (id >= 45 && id <= 47)) {
            return Shown.TIME;
        }
        String letters = LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
        boolean time = letters.matches("(?s).*[hs].*");
        if (id == 22 || letters.matches("(?s).*([yd]|mmm).*")) {
            return time || id == 22 ? Shown.DATE_AND_TIME : Shown.DATE;
        }
        return time ? Shown.TIME : format.matches("00+") ? Shown.PADDED : Shown.NUMBER;
    }
}
