package dev.landfall.engine.source;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;
import dev.landfall.core.source.Source;
import dev.landfall.core.source.SourceConnector;
import dev.landfall.engine.options.EndpointOptions;
import dev.landfall.engine.options.Options;
import dev.landfall.engine.options.SyncOptions;

/** Opens a job's source. */
public final class Sources {
    private Sources() {}

    public static Source open(Options options) {
        Endpoint endpoint = EndpointOptions.SOURCE.resolve(options);
        return Connector.find(SourceConnector.class, endpoint).open(endpoint, SyncOptions.channels(options));
    }
}
