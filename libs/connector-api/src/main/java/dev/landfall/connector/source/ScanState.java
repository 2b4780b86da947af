package dev.landfall.connector.source;

import java.util.List;
import java.util.Map;

/**
 * What a read knows that the same table's read in another process does not: its moment, and how a cursor has narrowed it.
 * It may hold SQL and the values of masked columns, so it is never stored or shown as it is.
 *
 * @param facts in the source's own format
 * @param parts those of the reads that it is made of
 */
public record ScanState(Map<String, List<String>> facts, List<ScanState> parts) {
    public List<String> fact(String name) {
        return facts.getOrDefault(name, List.of());
    }
}
