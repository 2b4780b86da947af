package dev.landfall.connector.packed;

/** Numbers the days of the calendar as packed dates do, from 2000-01-01, with no object for each. */
public final class Days {
    /** Stands for a day that is not on the calendar. */
    public static final int NONE = Integer.MIN_VALUE;

    private static final int[] BEFORE_MONTH = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    private static final int BEFORE_2000 = 730_119;

    private Days() {}

    /** For the years from 1 to 9999. */
    public static int of(int year, int month, int day) {
        if (year < 1 || month < 1 || month > 12 || day < 1) {
            return NONE;
        }
        int leap = (year & 3) == 0 && (year % 100 != 0 || year % 400 == 0) ? 1 : 0;
        if (day > BEFORE_MONTH[month] - BEFORE_MONTH[month - 1] + (month == 2 ? leap : 0)) {
            return NONE;
        }
        int past = year - 1;
        int inYear = BEFORE_MONTH[month - 1] + (month > 2 ? leap : 0) + day - 1;
        return past * 365 + past / 4 - past / 100 + past / 400 + inYear - BEFORE_2000;
    }
}
