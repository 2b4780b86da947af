package dev.landfall.connector.source;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Connectors;
import dev.landfall.connector.Endpoint;
import dev.landfall.connector.name.Plurals;
import dev.landfall.connector.option.EndpointOptions;
import dev.landfall.connector.option.Options;
import dev.landfall.connector.option.SourceOptions;
import dev.landfall.connector.option.SyncOptions;

/** Opens the sources of some URL schemes, for reads that end. */
public interface SourceConnector extends Connector {
    /** What these sources can do. */
    SourceCapabilities capabilities();

    /**
     * Checks the options and connects, or fails within seconds. No more than {@link SyncOptions#mostChannels} threads
     * will use the source at once.
     */
    Source open(Endpoint endpoint, Options options);

    /** Opens the source and lists its tables. */
    @Override
    default String check(Endpoint endpoint, Options options) {
        try (Source source = open(endpoint, options)) {
            return "Opened %s. It lists %s."
                    .formatted(
                            source.name().isEmpty() ? "the source" : source.name(),
                            Plurals.counted(source.tables().size(), "table"));
        }
    }

    /** The connector of the source that a job's options name. Fails if there is none. */
    static SourceConnector of(Options options) {
        Endpoint source = EndpointOptions.SOURCE.resolve(options);
        return Connectors.find(
                SourceConnector.class, options.has(SourceOptions.DRIVER) ? source.throughDriver() : source);
    }
}
