package dev.landfall.connector.source;

import dev.landfall.connector.Connector;
import dev.landfall.connector.Endpoint;
import java.nio.file.Path;
import java.util.List;

/** Opens sources. */
public interface SourceConnector extends Connector {
    /**
     * Connects, or fails within seconds.
     *
     * @param channels the most threads that will use the source at once
     */
    Source open(Endpoint endpoint, int channels);

    /** Connects likewise, with the user's jars for an endpoint that needs a driver. */
    default Source open(Endpoint endpoint, int channels, List<Path> drivers, SqlZone zone) {
        return open(endpoint, channels);
    }
}
