package dev.landfall.connector.option;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The limits on a job's speed. Each holds for the whole job, across its channels and tables. */
public final class RateOptions {
    private static final Pattern BYTES = Pattern.compile("(?i)(\\d{1,12}(?:\\.\\d{1,6})?) ?(?:([KMG])i?)?B?(?:/s)?");

    /** Bytes a second: a bare number, or with KB, MB or GB, which are powers of 1024. */
    public static final Option<Long> MAX_RATE = Option.one(
                    "max-rate",
                    "SIZE",
                    RateOptions::bytes,
                    "The most that the whole job reads in a second, such as 5MB or 500KB. Default: no limit.")
            .in(OptionGroup.SPEED);

    public static final Option<Integer> MAX_ROWS_PER_SECOND = Option.one(
                    "max-rows-per-second",
                    "N",
                    Parsers.between(1, 999_999_999),
                    "The most rows that the whole job reads in a second. Default: no limit.")
            .in(OptionGroup.SPEED);

    public static final List<Option<?>> ALL = List.of(MAX_RATE, MAX_ROWS_PER_SECOND);

    private RateOptions() {}

    private static Long bytes(String text) {
        Matcher parts = BYTES.matcher(text);
        if (parts.matches()) {
            int power =
                    parts.group(2) == null ? 0 : "KMG".indexOf(parts.group(2).toUpperCase(Locale.ROOT)) + 1;
            long bytes = (long) (Double.parseDouble(parts.group(1)) * (1L << (10 * power)));
            if (bytes > 0) {
                return bytes;
            }
        }
        throw new IllegalArgumentException("bytes a second, such as 5MB or 500KB");
    }
}
