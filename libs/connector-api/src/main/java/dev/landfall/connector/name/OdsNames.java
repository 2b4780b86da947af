package dev.landfall.connector.name;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Gives out names that are short enough, distinct, and the same on every run. */
public final class OdsNames {
    public static final int MAX_BYTES = 63;
    private static final int SUFFIX_DIGITS = 8;

    /** PostgreSQL's system columns and Landfall's control columns. */
    public static final Set<String> RESERVED_COLUMNS = Set.of(
            "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid", "_synced_at", "_run_id", "_source_file", "_deleted_at");

    private OdsNames() {}

    /**
     * Names each original. Of several that want one name, the one that is already spelt so gets it, or else the first;
     * the others, and names that are too long, get a suffix made from the original.
     *
     * @param wanted each original's wish, in order
     * @param known names given earlier, which stand, whether or not their original is still here
     * @param taken names that are not to be given out
     */
    public static Map<String, String> assign(Map<String, String> wanted, Map<String, String> known, Set<String> taken) {
        Set<String> used = new HashSet<>(taken);
        used.addAll(known.values());
        Map<String, String> given = new HashMap<>(known);
        List<String> newcomers = wanted.keySet().stream()
                .filter(original -> !known.containsKey(original))
                .sorted(Comparator.comparing(original -> !original.equals(original.toLowerCase(Locale.ROOT))))
                .toList();
        for (String original : newcomers) {
            String wish = requireNonNull(wanted.get(original));
            if (fits(wish) && used.add(wish)) {
                given.put(original, wish);
            }
        }
        Map<String, String> names = new LinkedHashMap<>();
        wanted.forEach((original, wish) -> {
            String name = given.get(original);
            for (String seed = original; name == null; seed += "'") {
                String candidate = suffixed(wish, seed);
                name = used.add(candidate) ? candidate : null;
            }
            names.put(original, name);
        });
        return names;
    }

    /** The name, cut at a character to leave room for a suffix that depends on the seed alone. */
    public static String suffixed(String name, String seed) {
        String suffix = "_" + Digest.of(seed).substring(0, SUFFIX_DIGITS);
        String stem = name;
        while (!fits(stem + suffix)) {
            stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
        }
        return stem + suffix;
    }

    public static boolean fits(String name) {
        return name.getBytes(UTF_8).length <= MAX_BYTES;
    }
}
