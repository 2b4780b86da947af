package dev.landfall.jobs.variable;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.engine.options.JobOptions;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of {@code bizdate}, with the way in which it is written unless a format is named. */
public record Day(LocalDate date, DateTimeFormatter spelling) {
    private static final int MOST_DAYS = 3660;

    public static Day before(ZonedDateTime moment) {
        return new Day(moment.toLocalDate().minusDays(1), DateTimeFormatter.ISO_LOCAL_DATE);
    }

    public static Day parse(String typed) {
        DateTimeFormatter spelling = typed.matches("\\d{8}")
                ? DateTimeFormatter.ofPattern("uuuuMMdd", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT)
                : DateTimeFormatter.ISO_LOCAL_DATE;
        try {
            return new Day(LocalDate.parse(typed, spelling), spelling);
        } catch (DateTimeException e) {
            throw LandfallException.usage("\"" + typed + "\" is no day. Write it like 2026-01-31 or 20260131.");
        }
    }

    /** The days of {@code FROM..TO}, both included. */
    public static List<Day> range(String typed) {
        String[] ends = typed.split("\\.\\.", 2);
        Day first = parse(ends[0].strip());
        LocalDate last = parse(ends[ends.length - 1].strip()).date();
        long days = ChronoUnit.DAYS.between(first.date, last) + 1;
        if (days < 1 || days > MOST_DAYS) {
            throw LandfallException.usage(
                    "%s takes from 1 to %s days, with the earlier first, as in 2026-01-01..2026-01-31."
                            .formatted(JobOptions.BACKFILL, MOST_DAYS));
        }
        return first.date
                .datesUntil(last.plusDays(1))
                .map(date -> new Day(date, first.spelling))
                .toList();
    }

    /** Writes what follows the variable's name: offsets such as {@code -1d}, and then a format such as {@code :yyyyMMdd}. */
    String written(String suffix) {
        Matcher parts =
                Pattern.compile("(?s)((?:[+-]\\d{1,4}[dwmy]?){0,9})(?::(.+))?").matcher(suffix);
        if (!parts.matches()) {
            throw LandfallException.usage("${bizdate" + suffix
                    + "} cannot be read. Write it like ${bizdate-1d:yyyyMMdd}, with offsets in d, w, m or y.");
        }
        LocalDate moved = date;
        for (Matcher offset = Pattern.compile("([+-]\\d+)(\\w?)").matcher(parts.group(1)); offset.find(); ) {
            moved = moved.plus(
                    Long.parseLong(offset.group(1)),
                    switch (offset.group(2)) {
                        case "w" -> ChronoUnit.WEEKS;
                        case "m" -> ChronoUnit.MONTHS;
                        case "y" -> ChronoUnit.YEARS;
                        default -> ChronoUnit.DAYS;
                    });
        }
        return parts.group(2) == null ? spelling.format(moved) : format(moved, parts.group(2));
    }

    private static String format(LocalDate day, String pattern) {
        String letters = pattern.replaceAll("'[^']*'", "");
        // These two are right on most days, so a mistake would show only at the turn of a year or a month.
        boolean slip =
                (letters.contains("Y") && !letters.contains("w")) || (letters.contains("D") && letters.contains("M"));
        try {
            if (!slip) {
                return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(day);
            }
        } catch (DateTimeException | IllegalArgumentException e) {
            // It has the letters of a time, or is no pattern.
        }
        throw LandfallException.usage(
                pattern + " is no format for a day. Write the year as yyyy, the month as MM and the day as dd.");
    }
}
