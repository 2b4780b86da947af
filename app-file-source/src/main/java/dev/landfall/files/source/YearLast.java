package dev.landfall.files.source;

import dev.landfall.formats.record.ReadSettings.DateOrder;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A date in a file's name that ends with its year: 31.01.2026, 1-31-2026, 31012026, 31 Jan 2026 or January 2026.
 *
 * @param dayFirst whether its spelling leaves no doubt that the first number is the day
 */
record YearLast(int first, int second, int year, boolean dayFirst) {
    private static final String MONTHS = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
            + "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";
    private static final Pattern NAMED = Pattern.compile("(?i)(?<![a-z0-9])(?:(\\d\\d?)[-_. ]?)?(" + MONTHS
            + ")[-_. ]?(?:(\\d\\d?),?[-_. ])?((?:19|20)\\d\\d)(?!\\d)");
    private static final Pattern SEPARATED =
            Pattern.compile("(?<!\\d)(\\d\\d?)([-_. ])(\\d\\d?)\\2((?:19|20)\\d\\d)(?!\\d)");
    private static final Pattern JOINED = Pattern.compile("(?<!\\d)(\\d\\d)()(\\d\\d)(\\d{4})(?!\\d)");

    /** Any eight digits count, so that a serial number among the names shows that none of them is a date. */
    static Optional<YearLast> in(String name) {
        Matcher named = NAMED.matcher(name);
        if (named.find()) {
            String day = named.group(3) != null ? named.group(3) : named.group(1) != null ? named.group(1) : "1";
            int month = "jan feb mar apr may jun jul aug sep oct nov dec"
                                    .indexOf(named.group(2).substring(0, 3).toLowerCase(Locale.ROOT))
                            / 4
                    + 1;
            return Optional.of(new YearLast(Integer.parseInt(day), month, Integer.parseInt(named.group(4)), true));
        }
        return Stream.of(SEPARATED, JOINED)
                .map(pattern -> pattern.matcher(name))
                .filter(Matcher::find)
                .findFirst()
                .map(found -> new YearLast(
                        Integer.parseInt(found.group(1)),
                        Integer.parseInt(found.group(3)),
                        Integer.parseInt(found.group(4)),
                        false));
    }

    /** With another text in its place, unless it may be a serial number. */
    static String replacedIn(String name, String text) {
        return SEPARATED.matcher(NAMED.matcher(name).replaceAll(text)).replaceAll(text);
    }

    Optional<LocalDate> date(DateOrder order) {
        int day = dayFirst || order == DateOrder.DMY ? first : second;
        int month = dayFirst || order == DateOrder.DMY ? second : first;
        return year >= 1900
                        && year < 2100
                        && month >= 1
                        && month <= 12
                        && YearMonth.of(year, month).isValidDay(day)
                ? Optional.of(LocalDate.of(year, month, day))
                : Optional.empty();
    }
}
