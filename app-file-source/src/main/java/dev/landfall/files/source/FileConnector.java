package dev.landfall.files.source;

import dev.landfall.connector.Endpoint;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.source.SourceCapabilities;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.filesystem.Store;
import dev.landfall.filesystem.Stores;
import dev.landfall.formats.option.FormatOptions;
import dev.landfall.formats.record.ReadSettings;
import java.util.List;
import java.util.stream.Stream;

/** Opens a file, a folder or a pattern, in any store. */
public final class FileConnector implements SourceConnector {

    public static final List<Option<?>> OPTIONS = Stream.of(
                    List.<Option<?>>of(SyncOptions.TABLE, SyncOptions.EXCLUDE_TABLE),
                    FileOptions.ALL,
                    FormatOptions.ALL,
                    List.<Option<?>>of(WriteOptions.ALLOW_EMPTY),
                    Stores.OPTIONS)
            .flatMap(List::stream)
            .toList();

    @Override
    public List<String> schemes() {
        return Stores.SCHEMES;
    }

    @Override
    public String description() {
        return "A file, a folder or a pattern, on this machine or on a server. Each run loads the files that are new or changed.";
    }

    @Override
    public String example() {
        return "'drop/orders_*.csv' warehouse --key id";
    }

    @Override
    public SourceCapabilities capabilities() {
        return SourceCapabilities.of(Feature.OWN_POSITION, Feature.PARALLEL_SPLITS, Feature.RESUMABLE_SPLITS);
    }

    @Override
    public List<Option<?>> options() {
        return OPTIONS;
    }

    @Override
    public FileSource open(Endpoint endpoint, Options options) {
        FileSettings job = FileSettings.of(options);
        ReadSettings settings = FormatOptions.settings(options);
        Store store = Stores.open(endpoint, options);
        try {
            return new FileSource(store, options, job, settings);
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
    }
}
