package dev.landfall.connector.name;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Finds what a misspelt name was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** A sentence, led by a space, that offers the nearest of the names; or nothing if none is near. */
    public static String suggestion(String typed, List<String> names) {
        String wanted = typed.toLowerCase(Locale.ROOT);
        ToLongFunction<String> distance = name -> distance(wanted, name.toLowerCase(Locale.ROOT));
        return names.stream()
                .min(Comparator.comparingLong(distance))
                .filter(name -> distance.applyAsLong(name) <= Math.max(2, typed.length() / 3))
                .map(name -> " Did you mean " + name + "?")
                .orElse("");
    }

    /**
     * Whether two names differ only in their separators, by one character, or by two that have changed places. Names of a
     * few letters are all near each other, so among those only the separators count.
     */
    public static boolean isTypo(String typed, String name) {
        String a = typed.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
        String b = name.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
        return a.equals(b)
                || (Math.max(a.length(), b.length()) > 4
                        && (distance(a, b) == 1
                                || IntStream.range(1, a.length())
                                        .anyMatch(at -> b.equals(a.substring(0, at - 1)
                                                + a.charAt(at)
                                                + a.charAt(at - 1)
                                                + a.substring(at + 1)))));
    }

    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j <= b.length(); j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
