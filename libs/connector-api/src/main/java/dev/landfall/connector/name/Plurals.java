package dev.landfall.connector.name;

import java.util.Locale;

/** Counts things in messages. */
public final class Plurals {
    private Plurals() {}

    /** Gives text such as "1 row" or "1,200 rows". */
    public static String counted(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
