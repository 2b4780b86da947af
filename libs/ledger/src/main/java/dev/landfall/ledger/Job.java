package dev.landfall.ledger;

import static java.util.stream.Collectors.joining;

import dev.landfall.connector.name.Digest;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.schema.SourceName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The identity of the job that fills a target table.
 *
 * @param traits the values that select the job's rows and distinguish it from other jobs, each under the name by which
 *     users know it. Logins, host names and speed settings are not among them.
 * @param settings the options that shape the job's rows, as they were typed. They never include a secret.
 */
public record Job(SourceName source, Map<String, String> traits, Map<String, List<String>> settings) {

    public Job {
        traits = Collections.unmodifiableMap(new TreeMap<>(traits));
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    /** Returns a digest that is equal for two jobs exactly when they are the same job. */
    public String fingerprint() {
        Stream<String> names = Stream.of(
                source.source(), source.table().schema(), source.table().name());
        return Digest.of(Stream.concat(
                        names, traits.entrySet().stream().map(trait -> trait.getKey() + "=" + trait.getValue()))
                .collect(joining("\0")));
    }

    public Optional<String> once() {
        return settings.getOrDefault(SyncOptions.ONCE.name(), List.of()).stream()
                .findFirst();
    }

    public Job without(String trait) {
        Map<String, String> others = new TreeMap<>(traits);
        others.remove(trait);
        return new Job(source, others, settings);
    }

    /**
     * Describes for the user how this job differs from the table's owner. The list is empty if they are the same job.
     */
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
