package dev.landfall.engine.export;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.ExportOptions;
import dev.landfall.connector.option.MappingOptions;
import dev.landfall.connector.option.Option;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.RateOptions;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;
import dev.landfall.connector.option.TransformOptions;
import dev.landfall.connector.option.WriteOptions;
import dev.landfall.connector.source.SourceCapabilities.Feature;
import dev.landfall.connector.source.SourceConnector;
import dev.landfall.engine.options.AlertOptions;
import dev.landfall.engine.options.OptionCatalog;
import dev.landfall.transform.Transforms;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which syncs are exports, and which options those take. */
public final class ExportRules {
    private static final List<Option<?>> TAKEN = Stream.of(
                    List.<Option<?>>of(
                            SyncOptions.TABLE,
                            SyncOptions.EXCLUDE_TABLE,
                            SyncOptions.WHERE,
                            SyncOptions.ALLOW_ROW_SECURITY,
                            SyncOptions.NAME,
                            SyncOptions.MAX_REJECTS,
                            SyncOptions.CHANNELS,
                            SyncOptions.SPLIT_KEY,
                            SyncOptions.RETRIES,
                            SyncOptions.TIMEOUT,
                            SyncOptions.DRY_RUN,
                            SyncOptions.JSON,
                            WriteOptions.MODE,
                            WriteOptions.ALLOW_EMPTY),
                    List.<Option<?>>of(
                            MappingOptions.MAP_TABLE,
                            MappingOptions.MAP_COLUMN,
                            MappingOptions.CASE,
                            MappingOptions.EXCLUDE_COLUMN,
                            MappingOptions.DATE_FORMAT,
                            MappingOptions.LOCAL_ZONE),
                    List.<Option<?>>of(
                            SourceOptions.DRIVER,
                            SourceOptions.USER,
                            SourceOptions.QUERY,
                            SourceOptions.UNION,
                            SourceOptions.MERGE,
                            SourceOptions.SHARD),
                    ExportOptions.ALL,
                    List.<Option<?>>of(TransformOptions.SELECT, TransformOptions.TRANSFORM),
                    RateOptions.ALL,
                    List.<Option<?>>of(AlertOptions.WEBHOOK, AlertOptions.WEBHOOK_ENV),
                    EndpointOptions.SOURCE.all(),
                    EndpointOptions.TARGET.all())
            .flatMap(List::stream)
            .toList();

    private ExportRules() {}

    /** Whether the target that the options name is files. */
    public static boolean isExport(Options options) {
        return options.has(EndpointOptions.TARGET.url())
                && Connectors.serving(ExportConnector.class, EndpointOptions.TARGET.resolve(options))
                        .isPresent();
    }

    /** The options with what they imply, once they make sense for an export. */
    public static Options settle(Options options) {
        Endpoint source = EndpointOptions.SOURCE.resolve(options);
        Optional<SourceConnector> connector = Connectors.serving(SourceConnector.class, source)
                .filter(found -> !found.capabilities().has(Feature.OWN_POSITION));
        List<Option<?>> own = connector.map(Connector::options).orElse(List.of());
        if (connector.isEmpty()) {
            throw LandfallException.usage("Only a database can be exported to files."
                    + (source.scheme().equals(Endpoint.FILE)
                            ? " To load several files, put their pattern in quotes, so that the shell leaves it alone."
                            : ""));
        }
        for (Option<?> option : OptionCatalog.ALL) {
            if (options.has(option) && !TAKEN.contains(option) && !own.contains(option)) {
                throw LandfallException.usage(option + " does not apply to files as a target.");
            }
        }
        if (options.get(WriteOptions.MODE)
                .filter(mode -> mode != WriteOptions.Mode.REPLACE)
                .isPresent()) {
            throw LandfallException.usage(
                    "A file is always written whole, so " + WriteOptions.MODE + " can only be replace.");
        }
        MappingOptions.formats(options);
        Transforms.check(options);
        return options.has(SourceOptions.QUERY) ? options.with(SyncOptions.TARGET_TABLE, List.of("query")) : options;
    }
}
