package dev.landfall.core.ledger;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What fills a target table. Logins, host names and speed settings are no part of it.
 *
 * @param traits what selects the rows, each under the name by which users know it
 */
public record Job(SourceName source, Map<String, String> traits) {
    public Job {
        traits = Collections.unmodifiableMap(new TreeMap<>(traits));
    }

    /** How this job differs from the one that owns a table, in words; empty if they are the same job. */
    public List<String> differencesFrom(Job owner) {
        List<String> differences = new ArrayList<>();
        if (!source.equals(owner.source)) {
            differences.add("it loads %s, not %s".formatted(owner.source, source));
        }
        Set<String> names = new TreeSet<>(traits.keySet());
        names.addAll(owner.traits.keySet());
        for (String name : names) {
            if (!Objects.equals(traits.get(name), owner.traits.get(name))) {
                differences.add("its %s is %s, not %s".formatted(name, owner.shown(name), shown(name)));
            }
        }
        return differences;
    }

    private String shown(String trait) {
        return traits.containsKey(trait) ? '"' + traits.get(trait) + '"' : "unset";
    }
}
