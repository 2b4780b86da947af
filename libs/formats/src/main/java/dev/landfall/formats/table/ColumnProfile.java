package dev.landfall.formats.table;

import dev.landfall.connector.packed.Days;
import dev.landfall.connector.schema.TypeKind;
import dev.landfall.formats.record.Cells;
import dev.landfall.formats.record.ReadSettings;
import dev.landfall.formats.record.Token;
import dev.landfall.formats.spelling.Dates;
import dev.landfall.formats.spelling.Numbers;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the values of one column in one input could be. */
final class ColumnProfile {

    private static final int NUMBER = Numbers.WHOLE | Numbers.POINT | Numbers.COMMA;
    private static final int BOOLEAN = 1 << 8;
    private static final int DATE = 1 << 9;
    private static final int LOCAL = 1 << 10;
    private static final int INSTANT = 1 << 11;
    private static final int TIME = 1 << 12;
    private static final int CALENDAR = DATE | LOCAL | INSTANT;
    private static final int LOOKED_AT_PAST_TEXT = 20;

    /** Such as $12.50, 15 %, 3 kg, or full-width digits. */
    private static final Pattern NEARLY_A_NUMBER =
            Pattern.compile("-?\\p{Sc} ?-?[\\d.,]+|-?[\\d.,]+( ?[\\p{Sc}%]| \\p{L}{1,3})|[０-９][０-９．，]*");

    /** Whether the type is settled, so that a value that does not fit says nothing about the others. */
    private final boolean declared;

    private final Dates dates;
    private int possible = NUMBER | BOOLEAN | CALENDAR | TIME;
    private int seen;
    private int ambiguities;
    private int fractions;
    private boolean timeOfDay;
    private boolean any;
    private boolean nested;
    private boolean bare;
    private boolean emptyText;
    private boolean showsPoint;
    private boolean showsComma;
    private boolean showsDayFirst;
    private boolean showsMonthFirst;
    private long line;
    private long openNumber;
    private long openDate;
    private long firstText;
    private int pastText;
    private int typed;
    private boolean nearlyNumbers;

    ColumnProfile(boolean declared, Dates dates) {
        this.declared = declared;
        this.dates = dates;
    }

    void see(Cells cells, int slot) {
        Token token = cells.token(slot);
        nested |= token == Token.JSON;
        char[] text = cells.chars();
        int from = cells.trimmedStart(slot);
        // How numbers and dates are spelt still counts among text, should the target want them.
        if (possible == 0
                && !declared
                && ++pastText > LOOKED_AT_PAST_TEXT
                && (seen & CALENDAR) == 0
                && !mayBeSpelt(text, from, cells.end(slot))) {
            return;
        }
        line = cells.line();
        int to = cells.trimmedEnd(slot, from);
        if (from == to && token != Token.STRING) {
            emptyText |= token == Token.QUOTED;
            return;
        }
        any = true;
        bare |= token == Token.PLAIN;
        int readings = switch (token) {
            case JSON -> 0;
            case BOOLEAN -> BOOLEAN;
            case NUMBER -> Numbers.POINT | Numbers.COMMA | (Numbers.readings(text, from, to) & Numbers.WHOLE);
            case STRING -> declared ? spelt(text, from, to) : string(text, from, to);
            case PLAIN, QUOTED -> spelt(text, from, to);
        };
        typed += readings == 0 || typed > LOOKED_AT_PAST_TEXT || pastText > LOOKED_AT_PAST_TEXT ? 0 : 1;
        seen |= readings;
        fractions |= (readings & Numbers.WHOLE) == 0 ? readings & NUMBER : 0;
        timeOfDay |= readings == LOCAL;
        boolean wasTyped = possible != 0;
        possible &= readings;
        if (wasTyped && possible == 0) {
            firstText = line;
            nearlyNumbers = to - from < 40
                    && NEARLY_A_NUMBER
                            .matcher(new String(text, from, to - from))
                            .matches();
        }
    }

    private static boolean mayBeSpelt(char[] text, int from, int to) {
        return from < to && text[from] >= '-' && text[from] <= '9';
    }

    /** A number in a string makes no column of numbers, but one that is numbers already takes it. */
    private int string(char[] text, int from, int to) {
        if (Numbers.plainReadings(text, from, to) == Numbers.POINT) {
            fractions |= Numbers.POINT | Numbers.COMMA;
        }
        return moment(text, from, to);
    }

    private int spelt(char[] text, int from, int to) {
        boolean numberFirst = declared || possible == 0 || (possible & NUMBER) != 0;
        int number = numberFirst ? Numbers.readings(text, from, to) : 0;
        if (number == 0) {
            int moment = moment(text, from, to);
            int other = moment == 0 && isTruth(text, from, to) ? BOOLEAN : moment;
            number = other == 0 && !numberFirst ? Numbers.readings(text, from, to) : 0;
            if (number == 0) {
                return other;
            }
        }
        showsPoint |= number == Numbers.POINT;
        showsComma |= number == Numbers.COMMA;
        ambiguities |= number;
        if (openNumber == 0 && (number & (Numbers.OPEN_POINT | Numbers.OPEN_COMMA)) != 0) {
            openNumber = line;
        }
        return number & NUMBER;
    }

    private int moment(char[] text, int from, int to) {
        Dates.Kind kind = dates.read(text, from, to);
        if (kind == Dates.Kind.NONE || kind == Dates.Kind.TIME) {
            // 05:30 may be minutes and seconds.
            return kind == Dates.Kind.TIME && dates.hasSeconds() ? TIME : 0;
        }
        if (dates.dayFirst() != dates.monthFirst()) {
            showsDayFirst |= dates.monthFirst() == Days.NONE;
            showsMonthFirst |= dates.dayFirst() == Days.NONE;
            if (openDate == 0 && dates.dayFirst() != Days.NONE && dates.monthFirst() != Days.NONE) {
                openDate = line;
            }
        }
        return kind == Dates.Kind.DATE ? DATE | LOCAL : kind == Dates.Kind.LOCAL ? LOCAL : INSTANT;
    }

    static boolean isTruth(char[] text, int from, int to) {
        String word = to - from > 5 ? "" : new String(text, from, to - from);
        return word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false");
    }

    /** The line that made this text, if a reader might have expected numbers or dates; or 0. */
    long surprisingText() {
        return !nested && (nearlyNumbers || typed * 2 > Math.min(pastText, LOOKED_AT_PAST_TEXT)) ? firstText : 0;
    }

    /**
     * The narrowest kind that holds every value; null if there was none.
     *
     * @param isNew whether the column has no type yet
     */
    @Nullable
    TypeKind kind(boolean isNew) {
        if (!any || nested) {
            return nested ? TypeKind.JSONB : null;
        }
        // A writer that quotes nothing else has quoted an empty text on purpose.
        if ((emptyText && bare && isNew) || (showsDayFirst && showsMonthFirst)) {
            return TypeKind.TEXT;
        }
        if ((possible & NUMBER) != 0) {
            boolean doubtful = (ambiguities & Numbers.DOUBTFUL) != 0 && !showsPoint && !showsComma && isNew;
            return doubtful ? TypeKind.TEXT : (possible & Numbers.WHOLE) != 0 ? TypeKind.INT64 : TypeKind.DECIMAL;
        }
        return switch (Integer.lowestOneBit(possible)) {
            case BOOLEAN -> TypeKind.BOOLEAN;
            case DATE -> TypeKind.DATE;
            case LOCAL -> TypeKind.LOCAL_DATETIME;
            case INSTANT -> TypeKind.INSTANT;
            case TIME -> TypeKind.TIME;
            default -> TypeKind.TEXT;
        };
    }

    /** Whether every value is a number under this decimal mark. */
    boolean allows(char decimalMark) {
        return (possible & Numbers.under(decimalMark)) != 0;
    }

    /** Whether any value is a number under this decimal mark, or under either, that is no 64-bit integer. */
    boolean hasFraction(@Nullable Character decimalMark) {
        return (fractions & Numbers.under(decimalMark)) != 0;
    }

    /** Whether any value is a date with a time and no zone. */
    boolean hasTimeOfDay() {
        return timeOfDay;
    }

    /** Whether some values show one spelling, and some the other. */
    boolean isMixed() {
        return (showsPoint && showsComma) || (showsDayFirst && showsMonthFirst);
    }

    /** What the values leave no doubt about. Text that happens to have such values among it shows nothing. */
    InferredSchema.Spelling shows() {
        return possible == 0 && !declared ? InferredSchema.Spelling.UNKNOWN : showsAmongText();
    }

    InferredSchema.Spelling showsAmongText() {
        return new InferredSchema.Spelling(
                showsPoint == showsComma ? null : Character.valueOf(showsPoint ? '.' : ','),
                showsDayFirst == showsMonthFirst
                        ? null
                        : showsDayFirst ? ReadSettings.DateOrder.DMY : ReadSettings.DateOrder.MDY);
    }

    /** Whether any value is a number that was written out, as those of JSON and of workbooks are not. */
    boolean hasSpeltNumber() {
        return ambiguities != 0;
    }

    /** Whether any value is a date, with a time or without, that has no zone. */
    boolean hasLocalMoment() {
        return (seen & LOCAL) != 0;
    }

    boolean hasInstant() {
        return (seen & INSTANT) != 0;
    }

    /** The line of a value that is another number under each decimal mark; or 0. */
    long openNumber() {
        return openNumber;
    }

    boolean hasOpenComma() {
        return (ambiguities & Numbers.OPEN_COMMA) != 0;
    }

    /** The line of a value that is another date with the day first than with the month; or 0. */
    long openDate() {
        return openDate;
    }
}
