package dev.landfall.formats.spelling;

import dev.landfall.connector.packed.Days;
import dev.landfall.connector.packed.Packed;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads dates and times in their usual spellings, one after another and making no objects. Not thread-safe. */
public final class Dates {

    /** What a text has turned out to be. */
    public enum Kind {
        NONE,
        DATE,
        LOCAL,
        INSTANT,
        TIME
    }

    private static final List<String> MONTHS =
            Stream.of(Month.values()).map(Month::name).toList();
    private static final int MICRO_DIGITS = 6;

    private char[] text = {};
    private int at;
    private int end;
    private int digits;
    private int dayFirst;
    private int monthFirst;
    private long micros;
    private boolean hasSeconds;

    public Kind read(char[] chars, int from, int to) {
        text = chars;
        at = from;
        end = to;
        micros = 0;
        if (to - from >= 4 && (chars[from + 1] == ':' || chars[from + 2] == ':')) {
            return time() && at == end ? Kind.TIME : Kind.NONE;
        }
        if (!date() || (dayFirst == Days.NONE && monthFirst == Days.NONE)) {
            return Kind.NONE;
        }
        if (at == end) {
            return Kind.DATE;
        }
        skip(',');
        if (!(skip('T') || skip(' ') || skip(':')) || !time()) {
            return Kind.NONE;
        }
        return at == end ? Kind.LOCAL : offset() && at == end ? Kind.INSTANT : Kind.NONE;
    }

    /** Days from 2000-01-01, if the day comes before the month where that is open. */
    public int dayFirst() {
        return dayFirst;
    }

    public int monthFirst() {
        return monthFirst;
    }

    /** Since that day's midnight, in UTC for an instant. */
    public long micros() {
        return micros;
    }

    public boolean hasSeconds() {
        return hasSeconds;
    }

    private boolean date() {
        int first = number();
        if (digits == 4) {
            return yearFirst(first);
        }
        if (digits == 0) {
            int month = monthName();
            int day = skip(' ') ? number() : 0;
            skip(',');
            return skip(' ') && both(year(), month, day);
        }
        if (digits > 2 || at == end || "-/. ".indexOf(text[at]) < 0) {
            return false;
        }
        char separator = text[at++];
        int second = number();
        if (digits == 0) {
            int month = monthName();
            return skip(separator) && both(year(), month, first);
        }
        if (digits > 2 || separator == ' ' || !skip(separator)) {
            return false;
        }
        int year = year();
        dayFirst = Days.of(year, second, first);
        // Nobody puts the month first with points.
        monthFirst = separator == '.' ? dayFirst : Days.of(year, first, second);
        return true;
    }

    private boolean yearFirst(int year) {
        if (at == end || "-/.年".indexOf(text[at]) < 0) {
            return false;
        }
        char separator = text[at++];
        int month = number();
        int fewest = digits;
        if (digits > 2 || !skip(separator == '年' ? '月' : separator)) {
            return false;
        }
        int day = number();
        // 2024.1.5 is a version.
        return digits <= 2
                && (separator != '.' || Math.min(fewest, digits) == 2)
                && (separator != '年' || skip('日'))
                && both(year, month, day);
    }

    private boolean both(int year, int month, int day) {
        dayFirst = Days.of(year, month, day);
        monthFirst = dayFirst;
        return true;
    }

    /** Two digits leave the century open, so they make no year. */
    private int year() {
        int year = number();
        return digits == 4 ? year : 0;
    }

    private int monthName() {
        int from = at;
        while (at < end && at - from < 10 && Character.isLetter(text[at])) {
            at++;
        }
        String word = new String(text, from, at - from).toUpperCase(Locale.ROOT);
        for (int month = 1; month <= MONTHS.size(); month++) {
            String name = MONTHS.get(month - 1);
            if (name.equals(word) || word.equals(name.substring(0, 3)) || (month == 9 && word.equals("SEPT"))) {
                return month;
            }
        }
        return 0;
    }

    private boolean time() {
        int hour = number();
        if (digits == 0 || digits > 2 || !skip(':')) {
            return false;
        }
        int minute = sixtieths();
        hasSeconds = skip(':');
        int second = hasSeconds ? sixtieths() : 0;
        long fraction = hasSeconds && (skip('.') || skip(',')) ? fraction() : 0;
        boolean afternoon = skipWord(" PM") || skipWord("PM");
        if (afternoon || skipWord(" AM") || skipWord("AM")) {
            hour = hour < 1 || hour > 12 ? 24 : hour % 12 + (afternoon ? 12 : 0);
        }
        micros = ((hour * 60L + minute) * 60 + second) * Packed.MICROS_PER_SECOND + fraction;
        return hour < 24 && minute >= 0 && second >= 0 && fraction >= 0;
    }

    private int sixtieths() {
        int value = number();
        return digits == 2 && value < 60 ? value : -1;
    }

    /** Negative if it is finer than a microsecond. */
    private long fraction() {
        int from = at;
        at = Numbers.digits(text, from, end);
        long value = 0;
        for (int i = from; i < Math.max(at, from + MICRO_DIGITS); i++) {
            if (i < from + MICRO_DIGITS) {
                value = value * 10 + (i < at ? text[i] - '0' : 0);
            } else if (text[i] != '0') {
                return -1;
            }
        }
        return at == from ? -1 : value;
    }

    private boolean offset() {
        skip(' ');
        if (skip('Z') || skipWord("UTC") || skipWord("GMT")) {
            return true;
        }
        int sign = skip('+') ? 1 : skip('-') ? -1 : 0;
        int hours = number();
        int minutes;
        if (digits == 4) {
            minutes = hours % 100;
            hours /= 100;
        } else if (digits == 2) {
            minutes = skip(':') ? sixtieths() : 0;
        } else {
            return false;
        }
        micros -= sign * (hours * 60L + minutes) * 60 * Packed.MICROS_PER_SECOND;
        return sign != 0 && hours <= 18 && minutes >= 0 && minutes < 60;
    }

    private int number() {
        int value = 0;
        for (digits = 0; digits < 9 && at < end && text[at] >= '0' && text[at] <= '9'; digits++) {
            value = value * 10 + text[at++] - '0';
        }
        return value;
    }

    private boolean skip(char expected) {
        boolean found = at < end && text[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skipWord(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (at + i >= end || Character.toUpperCase(text[at + i]) != word.charAt(i)) {
                return false;
            }
        }
        at += word.length();
        return true;
    }
}
