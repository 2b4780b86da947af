package dev.landfall.core.target;

import dev.landfall.core.connector.Connector;
import dev.landfall.core.connector.Endpoint;

/** Opens targets. */
public interface TargetConnector extends Connector {
    /**
     * Connects, or fails within seconds. Changes nothing.
     *
     * @param channels the most threads that will use the target at once
     */
    Target open(Endpoint endpoint, int channels);
}
