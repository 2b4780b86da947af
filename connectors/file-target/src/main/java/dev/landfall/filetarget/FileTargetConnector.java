package dev.landfall.filetarget;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.schema.SchemaChange;
import dev.landfall.connector.target.Target;
import dev.landfall.connector.target.TargetCapabilities;
import dev.landfall.connector.target.TargetCapabilities.Feature;
import dev.landfall.connector.target.TargetCapabilities.Guarantee;
import dev.landfall.connector.target.TargetCapabilities.WriteMode;
import dev.landfall.connector.target.TargetConnector;
import dev.landfall.filesystem.Entry;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.StorePath;
import dev.landfall.filesystem.Stores;
import java.util.List;
import java.util.Optional;

/** Files as a target, in any {@link Store}. */
public final class FileTargetConnector implements TargetConnector {
    @Override
    public List<String> schemes() {
        return Stores.SCHEMES;
    }

    @Override
    public String description() {
        return "Writes tables as CSV, TSV, JSON Lines, Parquet or xlsx files.";
    }

    @Override
    public String example() {
        return "postgresql://reader@db1/shop out/ --target-format parquet";
    }

    @Override
    public List<Option<?>> options() {
        return ExportOptions.ALL;
    }

    /** One file appears at once. A folder's files appear one by one, so a reader can see a part of a load. */
    @Override
    public TargetCapabilities capabilities() {
        return TargetCapabilities.of(
                        Guarantee.IDEMPOTENT, WriteMode.REPLACE, WriteMode.APPEND, WriteMode.SUPERSEDE_FILES)
                .withSchemaChanges(SchemaChange.Kind.ADD_COLUMN, SchemaChange.Kind.WIDEN_COLUMN)
                .withFeatures(Feature.READS_BACK, Feature.NAMES_TABLES, Feature.REPLACES_COLUMNS, Feature.CONSUMED);
    }

    @Override
    public Target open(Endpoint endpoint, Options options, int channels) {
        Store store = Stores.open(endpoint);
        try {
            return new FileTarget(store, new TableNames(endpoint, store, options), options);
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }

    @Override
    public String check(Endpoint endpoint, Options options) {
        try (Store store = Stores.open(endpoint)) {
            String path = store.path();
            Optional<Entry> found = store.stat(path);
            if (found.isPresent() && !found.get().folder()) {
                return "%s is a file of %s."
                        .formatted(path, Plurals.counted(found.get().size(), "byte"));
            }
            String folder = found.isPresent() ? path : StorePath.parent(path.replaceFirst("(?s)[*?{].*", ""));
            if (store.stat(folder).isEmpty()) {
                return "There is no folder " + folder + " yet.";
            }
            long files =
                    store.list(folder).stream().filter(entry -> !entry.folder()).count();
            return "The folder %s has %s.".formatted(folder, Plurals.counted(files, "file"));
        }
    }
}
