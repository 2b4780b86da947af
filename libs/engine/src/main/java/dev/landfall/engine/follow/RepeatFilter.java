package dev.landfall.engine.follow;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Lets a message through when it first appears, and holds it back for as long as every poll repeats it. Not
 * thread-safe.
 */
public final class RepeatFilter {
    private Set<String> last = Set.of();

    /** Takes all the messages of one poll, and returns those that the poll before did not have. */
    public List<String> onlyNew(Collection<String> messages) {
        Set<String> before = last;
        last = new LinkedHashSet<>(messages);
        return last.stream().filter(message -> !before.contains(message)).toList();
    }

    /** Whether the last poll had no message. */
    public boolean isEmpty() {
        return last.isEmpty();
    }
}
