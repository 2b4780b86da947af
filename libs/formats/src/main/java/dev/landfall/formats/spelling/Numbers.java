package dev.landfall.formats.spelling;

import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them. A spelling that might be a code, such as 007 or +4930123, is none. */
public final class Numbers {

    /** A 64-bit integer. */
    public static final int WHOLE = 1;
    /** A number if the decimal mark is a point. */
    public static final int POINT = 2;
    /** A number if it is a comma. */
    public static final int COMMA = 4;

    /** Another number under each of the two: 1.234, and 1,234. */
    public static final int OPEN_POINT = 8;

    public static final int OPEN_COMMA = 16;

    /** Grouped as an address or a phone number might be, so a number only among values that show their mark. */
    public static final int DOUBTFUL = 32;

    private static final int LONGEST = 10_000;
    private static final int LONG_DIGITS = 18;
    private static final String SPACES = " \u00a0\u202f\u2009'\u2019";
    private static final Pattern WITH_POINT = spelling('.', ',');
    private static final Pattern WITH_COMMA = spelling(',', '.');

    private Numbers() {}

    /** An exponent needs a sign or a fraction before it, since 12E45 is more often a part number. */
    private static Pattern spelling(char mark, char group) {
        String fraction = "\\" + mark + "\\d++";
        return Pattern.compile(("-?(?:(?:0|[1-9]\\d*+)(?:F(?:[eE][+-]?\\d{1,3})?|[eE][+-]\\d{1,3})?|F"
                        + "|[1-9]\\d{0,2}([G])\\d{3}(?:\\1\\d{3}){0,20}(?:F)?)")
                .replace("F", fraction)
                .replace("G", group + SPACES));
    }

    /** What the text can be, as the sum of the constants above. */
    public static int readings(char[] text, int from, int to) {
        int plain = plainReadings(text, from, to);
        return plain >= 0 ? plain : grouped(new String(text, from, to - from));
    }

    /** Likewise for digits with at most a point among them. Gives -1 for a text that only groups or an exponent can explain. */
    public static int plainReadings(char[] text, int from, int to) {
        int first = from < to && text[from] == '-' ? from + 1 : from;
        int at = digits(text, first, to);
        int whole = at - first;
        if ((whole > 1 && text[first] == '0') || to - from > LONGEST) {
            return 0;
        }
        if (at == to) {
            return whole == 0 ? 0 : POINT | COMMA | (whole <= LONG_DIGITS || isLong(text, from, to) ? WHOLE : 0);
        }
        if (text[at] == '.' && at + 1 < to && digits(text, at + 1, to) == to) {
            boolean open = to - at == 4 && whole >= 1 && whole <= 3 && text[first] != '0';
            return open ? POINT | COMMA | OPEN_POINT : POINT;
        }
        return whole == 0 ? 0 : -1;
    }

    private static int grouped(String text) {
        boolean point = WITH_POINT.matcher(text).matches();
        boolean comma = WITH_COMMA.matcher(text).matches();
        boolean hasComma = text.indexOf(',') >= 0;
        if (point && comma) {
            return POINT | COMMA | (hasComma ? OPEN_COMMA : text.indexOf(' ') >= 0 ? DOUBTFUL : 0);
        }
        return point ? POINT : comma ? COMMA | (hasComma ? 0 : DOUBTFUL) : 0;
    }

    private static boolean isLong(char[] text, int from, int to) {
        return to - from <= LONG_DIGITS + 2
                && new BigInteger(new String(text, from, to - from)).bitLength() < Long.SIZE;
    }

    /** The readings of a number under this decimal mark, or under either if none is known. */
    public static int under(@Nullable Character mark) {
        return mark == null ? POINT | COMMA : mark == '.' ? POINT : COMMA;
    }

    /** Where the digits that start here end. */
    public static int digits(char[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at;
    }

    /** A number that has a reading under this mark, with a point for it and no groups. */
    public static String plain(String text, char mark) {
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == mark) {
                plain.append('.');
            } else if (next != '.' && next != ',' && SPACES.indexOf(next) < 0) {
                plain.append(next);
            }
        }
        return plain.toString();
    }
}
