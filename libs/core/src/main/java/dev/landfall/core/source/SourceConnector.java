package dev.landfall.core.source;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;

/** Opens sources. */
public interface SourceConnector extends Connector {
    /**
     * Connects, or fails within seconds.
     *
     * @param channels the most threads that will use the source at once
     */
    Source open(Endpoint endpoint, int channels);
}
