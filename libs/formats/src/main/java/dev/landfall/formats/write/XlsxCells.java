package dev.landfall.formats.write;

import dev.landfall.connector.schema.DataType;
import dev.landfall.connector.schema.TypeKind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Worksheet;

/** Chooses a value's cell: a number, a date or a truth value where a spreadsheet keeps that exactly, and otherwise text. */
final class XlsxCells {
    private static final int KEPT_DIGITS = 15;
    private static final int SHOWN_DECIMALS = 30;

    /** With more digits than this, a cell that has no format shows a whole number with an exponent. */
    private static final int PLAIN_DIGITS = 11;

    private static final double NANOS_PER_DAY = 86_400e9;
    private static final LocalDate DAY_ZERO = LocalDate.of(1899, 12, 30);

    /** Spreadsheets disagree about earlier days, since Excel counts a 29 February 1900. */
    private static final LocalDate FIRST_DAY = LocalDate.of(1900, 3, 1);

    /** A spreadsheet keeps the years up to 9999, and times to the millisecond. */
    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)? ?((?!24)\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,3})?)?(\\+00)?");

    /** What XML cannot hold, and an underscore that a reader would take for the start of an escape. */
    private static final Pattern ESCAPED =
            Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})");

    private XlsxCells() {}

    /** The width in characters at which a column shows its values. A date that does not fit is shown as ####. */
    static int width(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN, INT16, INT32, DATE -> 12;
            case LOCAL_DATETIME, INSTANT -> 29;
            case UUID -> 38;
            default -> 20;
        };
    }

    /** Fills a cell from the text form of a value. */
    static void put(Worksheet sheet, int row, int column, DataType type, String text) {
        boolean typed = switch (type.kind()) {
            case BOOLEAN -> {
                sheet.value(row, column, Boolean.valueOf(text));
                yield true;
            }
            case INT16, INT32, INT64, DECIMAL -> putExactNumber(sheet, row, column, text);
            case FLOAT32, FLOAT64 -> putDouble(sheet, row, column, Double.parseDouble(text));
            case DATE, TIME, LOCAL_DATETIME, INSTANT -> putMoment(sheet, row, column, type.kind(), text);
            default -> false;
        };
        if (!typed) {
            putText(sheet, row, column, text);
        }
    }

    private static boolean putExactNumber(Worksheet sheet, int row, int column, String text) {
        if (!Character.isDigit(text.charAt(text.length() - 1))) {
            return false;
        }
        BigDecimal number = new BigDecimal(text);
        int wholeDigits = number.precision() - number.scale();
        if (wholeDigits > KEPT_DIGITS
                || number.scale() > SHOWN_DECIMALS
                || number.stripTrailingZeros().precision() > KEPT_DIGITS) {
            return false;
        }
        sheet.value(row, column, number);
        if (number.scale() > 0 || wholeDigits > PLAIN_DIGITS) {
            String format = number.scale() > 0 ? "0." + "0".repeat(number.scale()) : "0";
            sheet.style(row, column).format(format).set();
        }
        return true;
    }

    /** A cell holds a double, though neither NaN, infinity, negative zero nor a subnormal one. */
    private static boolean putDouble(Worksheet sheet, int row, int column, double value) {
        if (!Double.isFinite(value) || (Double.compare(value, 0.0) != 0 && Math.abs(value) < Double.MIN_NORMAL)) {
            return false;
        }
        sheet.value(row, column, value);
        return true;
    }

    private static boolean putMoment(Worksheet sheet, int row, int column, TypeKind kind, String text) {
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            return false;
        }
        double days = 0;
        String format = "";
        if (parts.group(1) != null) {
            LocalDate date = LocalDate.parse(parts.group(1));
            if (date.isBefore(FIRST_DAY)) {
                return false;
            }
            days = (double) ChronoUnit.DAYS.between(DAY_ZERO, date);
            format = "yyyy-mm-dd ";
        }
        if (parts.group(2) != null) {
            days += LocalTime.parse(parts.group(2)).toNanoOfDay() / NANOS_PER_DAY;
            format += (parts.group(3) == null ? "hh:mm:ss" : "hh:mm:ss.000")
                    + (kind == TypeKind.INSTANT ? " \"UTC\"" : "");
        }
        sheet.value(row, column, days);
        sheet.style(row, column).format(format.strip()).set();
        return true;
    }

    /** Texts are written in their cells, since the workbook's list of shared texts would be held in memory. */
    static void putText(Worksheet sheet, int row, int column, String text) {
        String escaped = ESCAPED.matcher(text)
                .replaceAll(found -> "_x"
                        + HexFormat.of()
                                .withUpperCase()
                                .toHexDigits(found.group().charAt(0)) + "_");
        if (text.equals(text.strip()) && text.indexOf('\n') < 0) {
            sheet.inlineString(row, column, escaped);
        } else {
            // Only for rich text does fastexcel tell readers to keep the white space.
            sheet.inlineString(
                    row, column, RichText.builder().run(escaped).end().build());
        }
        if (!text.isEmpty() && "=+-@".indexOf(text.charAt(0)) >= 0) {
            // The format keeps the text from becoming a formula when somebody edits the cell.
            sheet.style(row, column).format("@").set();
        }
    }
}
