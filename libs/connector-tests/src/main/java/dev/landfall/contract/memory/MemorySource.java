package dev.landfall.contract.memory;

import static java.util.Objects.requireNonNull;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.source.Scan;
import dev.landfall.connector.source.Selection;
import dev.landfall.connector.source.Source;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.connector.source.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A source of one table, whose rows a test sets.
 *
 * @param version how often the rows have been set
 * @param ownPosition whether the rows count as new files, and not as the whole table
 */
public record MemorySource(SampleTable table, int version, boolean ownPosition) implements Source {
    private static final Map<String, MemorySource> BY_URL = new ConcurrentHashMap<>();

    /** Sets the rows of a table, and returns the URL that reads it. A condition is not applied to them. */
    public static String table(SampleTable table) {
        return put("memory://", table, false);
    }

    /** Sets the rows that are new, each with the name of its file, and returns the URL that reads them. */
    public static String files(SampleTable table) {
        return put("memory-files://", table, true);
    }

    private static String put(String scheme, SampleTable table, boolean ownPosition) {
        String url = scheme + table.name();
        BY_URL.compute(url, (unused, old) -> new MemorySource(table, old == null ? 1 : old.version + 1, ownPosition));
        return url;
    }

    @Override
    public String identity() {
        return table.name();
    }

    @Override
    public List<SourceTable> tables() {
        return List.of(new SourceTable(table.schema().path(), SourceTable.Kind.TABLE));
    }

    @Override
    public Scan scan(SourceTable listed, Selection selection, @Nullable String position) {
        SampleTable keyed = new SampleTable(selection.keyed(table.schema()), table.rows());
        String end = Integer.toString(version);
        if (!ownPosition) {
            return new MemoryScan(keyed);
        }
        return end.equals(position)
                ? Scan.nothing(listed.path(), end, List.of())
                : new MemoryScan(keyed, Scan.Scope.ADDED, end);
    }

    /** Serves {@link #table}. */
    public static class Tables implements SourceConnector {
        @Override
        public List<String> schemes() {
            return List.of("memory");
        }

        @Override
        public SourceCapabilities capabilities() {
            return SourceCapabilities.of(
                    Feature.SQL, Feature.CURSOR, Feature.PARALLEL_SPLITS, Feature.RESUMABLE_SPLITS, Feature.REREAD);
        }

        @Override
        public Source open(Endpoint endpoint, Options options) {
            return requireNonNull(BY_URL.get(endpoint.url()));
        }
    }

    /** Serves {@link #files}. */
    public static final class Files extends Tables {
        @Override
        public List<String> schemes() {
            return List.of("memory-files");
        }

        @Override
        public SourceCapabilities capabilities() {
            return SourceCapabilities.of(Feature.OWN_POSITION);
        }
    }
}
