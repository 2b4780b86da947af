package dev.landfall.connector.source;

import java.util.List;
import java.util.Map;

/**
 * What a worker in another process needs to read the same rows as a scan does, such as the snapshot and the cursor's
 * range. It may hold SQL and the values of masked columns, so it is never stored or shown in clear.
 *
 * @param facts named values, in a format that the source chooses
 * @param parts the states of the scans that this scan wraps or combines
 */
public record ScanState(Map<String, List<String>> facts, List<ScanState> parts) {
    public List<String> fact(String name) {
        return facts.getOrDefault(name, List.of());
    }
}
