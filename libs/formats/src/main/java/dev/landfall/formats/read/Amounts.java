package dev.landfall.formats.read;

/** Reads amounts as reports write them, near enough to compare sums by, and without knowing the decimal mark. */
final class Amounts {

    /** How many readings an amount has: one with a point for its decimal mark, and one with a comma. */
    static final int READINGS = 2;

    /** Longer numbers are identifiers. A spreadsheet writes up to 17 digits of a sum, with those of its fraction. */
    private static final double LARGEST = 1e15;

    private static final int LONGEST = 40;
    private static final int LONGEST_UNIT = 4;

    private Amounts() {}

    /** Puts a text's readings into an array from an index on, and returns whether it has any. */
    static boolean read(char[] text, int from, int to, double[] readings, int index) {
        int at = from;
        int sign = 1;
        // A currency's code may come first, as in EUR 5.
        if (to - from > 4 && text[from + 3] == ' ' && isCode(text, from)) {
            at += 4;
        } else if (to - from > 2 && text[from] >= 'A') {
            at += currencyLetters(text, from);
        }
        for (; at < to && !isDigit(text[at]) && text[at] != '.'; at++) {
            if (text[at] == '-' || text[at] == '−' || text[at] == '(') {
                sign = -1;
            } else if (text[at] != '+' && text[at] != '`' && !isFiller(text[at])) {
                return false;
            }
        }
        if (to - at > LONGEST) {
            return false;
        }
        double digits = 0;
        double scale = 1;
        double scaleAtPoint = 0;
        double scaleAtComma = 0;
        for (; at < to; at++) {
            char next = text[at];
            if (isDigit(next)) {
                digits = digits * 10 + (next - '0');
                scale *= 10;
            } else if (next == '.') {
                scaleAtPoint = scale;
            } else if (next == ',') {
                scaleAtComma = scale;
            } else if (!isFiller(next)) {
                break;
            }
        }
        if (scale == 1) {
            return false;
        } else if (isExponent(text, at, to)) {
            digits *= Math.pow(10, Integer.parseInt(new String(text, at + 1, to - at - 1)));
        } else if (at < to && !isSuffix(text, at, to)) {
            return false;
        }
        boolean credit = to - at == 2 && text[at] == 'C' && (text[at + 1] == 'r' || text[at + 1] == 'R');
        digits *= credit || (at < to && text[at] == '-') ? -1 : sign;
        readings[index] = scaleAtPoint == 0 ? digits : digits / (scale / scaleAtPoint);
        readings[index + 1] = scaleAtComma == 0 ? digits : digits / (scale / scaleAtComma);
        return Math.min(Math.abs(readings[index]), Math.abs(readings[index + 1])) < LARGEST;
    }

    /** How many letters start an amount such as R$ 5, US$5 or kr 5. */
    private static int currencyLetters(char[] text, int from) {
        if (text[from + 1] == '$') {
            return 1;
        }
        boolean word = text[from + 2] == ' '
                && (text[from] == 'k' ? text[from + 1] == 'r' : text[from] == 'R' && "sp".indexOf(text[from + 1]) >= 0);
        return word || text[from + 2] == '$' ? 2 : 0;
    }

    /** As in 1.5E+03. */
    private static boolean isExponent(char[] text, int from, int to) {
        return to - from == 4
                && (text[from] == 'E' || text[from] == 'e')
                && (text[from + 1] == '+' || text[from + 1] == '-')
                && isDigit(text[from + 2])
                && isDigit(text[from + 3]);
    }

    /** A closing bracket, a minus sign, or a unit such as kg. */
    private static boolean isSuffix(char[] text, int from, int to) {
        if (to - from == 1 && ")-%元円".indexOf(text[from]) >= 0) {
            return true;
        }
        boolean unit = text[from - 1] == ' ' && to - from <= LONGEST_UNIT;
        for (int at = from; unit && at < to; at++) {
            unit = Character.isLetter(text[at]);
        }
        return unit && !TotalLabel.isPossible(text, from, to);
    }

    private static boolean isCode(char[] text, int from) {
        return Character.isUpperCase(text[from])
                && Character.isUpperCase(text[from + 1])
                && Character.isUpperCase(text[from + 2]);
    }

    private static boolean isFiller(char next) {
        return next <= ' '
                || next == '\''
                || next == '$'
                || (next > 0x7F
                        && (next == '’'
                                || Character.isSpaceChar(next)
                                || Character.getType(next) == Character.CURRENCY_SYMBOL));
    }

    private static boolean isDigit(char next) {
        return next >= '0' && next <= '9';
    }
}
