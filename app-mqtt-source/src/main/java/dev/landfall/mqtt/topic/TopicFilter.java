package dev.landfall.mqtt.topic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.connector.error.LandfallException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to subscribe to. A name after a wildcard, as in {@code plant/+line/#rest}, makes a column of what it matches.
 *
 * @param share the prefix of a shared subscription, or nothing
 * @param levels as they were typed, with their names
 */
public record TopicFilter(String share, List<String> levels) {
    private static final Pattern SHARE = Pattern.compile("\\$share/[^/+#]+/|\\$queue/");
    private static final Pattern LEVEL = Pattern.compile("[^+#\\x00]*|[+#](\\p{L}[\\p{L}\\d_]*)?");
    private static final int MOST_BYTES = 65_535;

    public static TopicFilter parse(String typed) {
        Matcher shared = SHARE.matcher(typed);
        String share = shared.lookingAt() ? shared.group() : "";
        String rest = typed.substring(share.length());
        TopicFilter filter = new TopicFilter(share, List.of(rest.split("/", -1)));
        if (rest.isEmpty()
                || rest.startsWith("$share/")
                || typed.getBytes(UTF_8).length > MOST_BYTES
                || !filter.levels.stream().allMatch(LEVEL.asMatchPredicate())
                || rest.lastIndexOf('/') > (rest + "#").indexOf('#')
                || Set.copyOf(filter.columns()).size() < filter.columns().size()) {
            throw LandfallException.usage(
                    ("--topic %s is no topic filter. A level is a name, or + for any one, or at the"
                                    + " end # for any number. A wildcard can name a column of its own: plant/+line/#rest."
                                    + " A shared subscription is $share/GROUP/FILTER.")
                            .formatted(typed));
        }
        return filter;
    }

    /** The filter as a broker takes it. */
    public String subscription() {
        return levels.stream()
                .map(level -> isWild(level) ? level.substring(0, 1) : level)
                .collect(joining("/", share, ""));
    }

    /** The levels that are not wildcards, as one name. */
    public String stem() {
        return levels.stream()
                .filter(level -> !isWild(level))
                .collect(joining("_"))
                .replaceAll("[^\\p{L}\\d]+", "_")
                .replaceAll("^_|_$", "");
    }

    public List<String> columns() {
        return levels.stream()
                .filter(level -> isWild(level) && level.length() > 1)
                .map(level -> level.substring(1))
                .toList();
    }

    /** The values of its columns in a topic, or null if it does not match. */
    public @Nullable Map<String, String> match(String topic) {
        Map<String, String> values = new HashMap<>();
        int from = 0;
        for (String level : levels) {
            boolean rest = level.startsWith("#");
            if (from > topic.length()) {
                return rest ? values : null;
            }
            int slash = rest ? -1 : topic.indexOf('/', from);
            int to = slash < 0 ? topic.length() : slash;
            if (!isWild(level)) {
                if (to - from != level.length() || !topic.startsWith(level, from)) {
                    return null;
                }
            } else if (from == 0 && topic.startsWith("$")) {
                return null;
            } else if (level.length() > 1) {
                values.put(level.substring(1), topic.substring(from, to));
            }
            from = to + 1;
        }
        return from > topic.length() ? values : null;
    }

    /** Whether some topic matches both. */
    public boolean overlaps(TopicFilter other) {
        for (int i = 0; i < Math.max(levels.size(), other.levels.size()); i++) {
            String mine = i < levels.size() ? levels.get(i) : null;
            String theirs = i < other.levels.size() ? other.levels.get(i) : null;
            if (mine == null || theirs == null) {
                return requireNonNull(mine == null ? theirs : mine).startsWith("#");
            } else if (i == 0 && mine.startsWith("$") != theirs.startsWith("$")) {
                return false;
            } else if (mine.startsWith("#") || theirs.startsWith("#")) {
                return true;
            } else if (!isWild(mine) && !isWild(theirs) && !mine.equals(theirs)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isWild(String level) {
        return level.startsWith("+") || level.startsWith("#");
    }

    @Override
    public String toString() {
        return share + String.join("/", levels);
    }
}
