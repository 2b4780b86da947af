package dev.landfall.verify;

import java.util.List;
import java.util.Map;

/**
 * How a table's two sides compare.
 *
 * @param counts the rows of each finding that was made
 * @param examples the first few of each
 */
public record Findings(long sourceRows, long targetRows, Map<Finding, Long> counts, List<Example> examples) {
    public static final int EXAMPLES = 10;

    /**
     * One of the rows.
     *
     * @param key as {@code name=value} pairs under the source's names; the whole row if it has no key
     * @param columns those that differ, or the one that a reject blames
     */
    public record Example(Finding finding, String key, List<String> columns) {}

    public long count(Finding finding) {
        return counts.getOrDefault(finding, 0L);
    }

    public List<Example> examples(Finding finding) {
        return examples.stream().filter(example -> example.finding() == finding).toList();
    }

    public boolean differ() {
        return counts.keySet().stream().anyMatch(Finding::fails);
    }
}
